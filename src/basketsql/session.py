"""One run, from a source to a profile or a result file: its scratch folder, its engines, and the stages in order."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from basketsql.engines import choice
from basketsql.engines.base import ABILITIES
from basketsql.engines.duckdb import DuckDB
from basketsql.engines.site import Site, WarehouseSite
from basketsql.engines.steps import Local, Log, Step
from basketsql.engines.workspace import workspace
from basketsql.errors import BudgetError, EngineError, OutputError
from basketsql.mining.evidence import weigh
from basketsql.mining.fees import costly_fees, named_fees
from basketsql.mining.miner import Mined, mine_baskets
from basketsql.mining.profiling import Survey, survey
from basketsql.options.kinds import size_in_bytes
from basketsql.options.running import MineOptions, ProfileOptions
from basketsql.passing_on import storable_items
from basketsql.queries.context import Context
from basketsql.queries.groups import picked
from basketsql.queries.stratified import Strata
from basketsql.sources.adding import add
from basketsql.sources.circumstances import Within, season_of, within_of
from basketsql.sources.earlier import Earlier
from basketsql.sources.levels import PRODUCTS, at_level
from basketsql.sources.lines import Accounting, Loaded
from basketsql.sources.load import load
from basketsql.sources.locate import Sources
from basketsql.sources.stored import restored
from basketsql.sqltext import Name, Table, query, select, union_all
from basketsql.store.dataset import BASKET_ITEMS, CUSTOMER, DATE, Dataset
from basketsql.store.extract import extract_baskets
from basketsql.store.measures import Measures
from basketsql.store.schema import FORMAT_VERSION, REASONS, Facts, Run, digest_of
from basketsql.store.write import finish, store_items
from basketsql.words import counted, listed_plainly


@dataclass(frozen=True)
class Profile(Survey, Facts):
    """How a source is read, what is in it, and what each support would yield."""

    sources: list[str]
    columns_chosen: str
    accounting: Accounting


def profile_of(sources: Sources, options: ProfileOptions) -> Profile:
    with _loading(None, sources, options) as (site, loaded):
        store_items(site.local, loaded.dataset, with_baskets=False)
        found = survey(site, loaded.dataset)
    return Profile(
        **vars(replace(found, notes=loaded.notes.told() + found.notes)),
        **vars(_facts(loaded.dataset)),
        sources=sources.names,
        columns_chosen=loaded.chosen,
        accounting=loaded.accounting,
    )


def build(file: Path, sources: Sources, options: MineOptions) -> None:
    began = time.perf_counter()
    holds_baskets = ABILITIES[choice.engine_name(options)].holds_baskets and not options.no_baskets
    with _loading(file, sources, options, holds_baskets, options.on_step) as (site, loaded):
        dataset, lines = loaded.dataset, loaded.accounting
        store_items(site.local, dataset, holds_baskets)
        within = within_of(site, dataset, options.within) if options.within else None
        season = {} if options.ignore_season else season_of(dataset, within)
        fees = named_fees(site.local, options)
        if sources.earlier:
            loaded.notes.extend(sources.earlier.check_filters(site.local, options))
        mined = mine_baskets(site, dataset, options, options.on_level or (lambda level: None))
        if holds_baskets and dataset.has_values and not options.no_fees:
            fees |= costly_fees(site.local, dataset.baskets)
        # An engine's URL may hold a password.
        given = {name.rstrip("_"): value for name, value in options.given().items() if name != "engine"}
        if options.within:
            given["keep"] = [name for name in options.keep if name != options.within]
        dropped: dict[str, Any] = {column: lines.dropped.get(reason.name, 0) for column, reason in REASONS.items()}
        run = Run(
            **vars(_facts(dataset)),
            format_version=FORMAT_VERSION,
            sources=sources.names,
            layout=loaded.layout,
            columns_chosen=loaded.chosen,
            lines_read=lines.lines_read,
            lines_used=lines.lines_used,
            lines_dropped=lines.lines_read - lines.lines_used,
            **dropped,
            sources_sha256=digest_of(sources.names),
            lines_repeated=mined.repeats,
            baskets=dataset.baskets.rows,
            items=mined.items,
            itemsets=mined.itemsets,
            rules=mined.rules,
            min_count=mined.min_count,
            min_support=float(options.min_support or mined.min_count / dataset.baskets.rows),
            support_chosen=not (options.min_support or options.min_count),
            min_confidence=float(options.min_confidence),
            min_lift=float(options.min_lift) if options.min_lift else None,
            max_size=mined.max_size,
            max_consequent=options.max_consequent,
            no_rules=options.no_rules,
            if_items=list(mined.filters.if_.values()),
            then_items=list(mined.filters.then.values()),
            with_items=list(mined.filters.with_.values()),
            without_items=list(mined.filters.without.values()),
            algorithm=options.algorithm,
            plan=mined.levels[0].plan,
            engine=site.steps.engine.dialect.name,
            holds_baskets=holds_baskets,
            holds_values=holds_baskets and dataset.has_values,
            settings=json.dumps(given, default=str, ensure_ascii=False),
            notes=loaded.notes.told(is_shared=not holds_baskets) + mined.notes,
            advice=mined.advice,
            seconds=time.perf_counter() - began,
            finished_at=datetime.now(UTC).replace(tzinfo=None),
            is_tested=False,
            # An expression may quote a value, so a result that is passed on names only its columns.
            within_column=(within.name if holds_baskets else listed_plainly(within.columns)) if within else None,
            within_stored=within.stored if within and holds_baskets else None,
            season_columns=list(season.values()),
            season_stored=list(season),
            fees=sorted(fees),
            last_item=dataset.items.rows,
            ignores_size=options.ignore_size,
        )
        if not options.no_shortlist:
            run = replace(_tested(site, dataset, run, mined, within), seconds=time.perf_counter() - began)
        finish(site.local.engine, dataset, run, mined.levels, site.local.log.steps, storable_items(site, dataset, run))


def _tested(site: Site, dataset: Dataset, run: Run, mined: Mined, within: Within | None) -> Run:
    local, measures = site.local, Measures(run.baskets, sum(1 for level in mined.levels if level.frequent))
    subsets = union_all(mined.subsets) if mined.subsets else select(query("views/subsets"), where=False)
    strata = Strata(site, dataset.baskets, within.sql if within else 0, not run.ignores_size)
    try:
        with local.log.shareable(not within or isinstance(within.sql, Name)):
            notes = weigh(strata, run, measures, subsets, lambda name, rows: local.make(rows, Table(name)))
    except BudgetError as error:
        return replace(run, notes=[*run.notes, f"The rules were not tested. {error}"])
    return replace(run, is_tested=True, notes=run.notes + notes)


@contextmanager
def plain_failures() -> Iterator[None]:
    """Say in the user's terms that the disk or the memory ran out."""
    try:
        yield
    except EngineError as error:
        if error.out_of_room:
            raise BudgetError(f"Stopped: step {error.step} {error.out_of_room}.") from error
        if error.disk_full:
            raise OutputError(
                f"Can't write: {error.disk_full.lower()}. Free some space, or use -o and --scratch on another disk. "
                "Any earlier result is as it was."
            ) from error
        raise
    except OSError as error:
        raise OutputError(f"{error.filename or 'Can’t write'}: {error.strerror or error}.") from error


@contextmanager
def _loading(
    file: Path | None,
    sources: Sources,
    options: ProfileOptions,
    is_stored: bool = False,
    on_step: Callable[[Step], None] | None = None,
) -> Iterator[tuple[Site, Loaded]]:
    earlier, into = sources.earlier, BASKET_ITEMS if is_stored else None
    with _site(options, file, on_step) as site:
        if not earlier:
            loaded = load(site, sources, options, into)
        elif sources.adds_nothing:
            stored_in = PRODUCTS if into and earlier.level else into
            loaded = restored(site.local, _extracted(earlier, site.local.engine.folder), stored_in, options.date_order)
            if earlier.level:
                loaded = at_level(site.local, loaded, earlier.level, options.item_case, into)
        else:
            loaded = add(site, earlier, sources, options, into)
        if sources.known:
            loaded.notes.append(f"Left out {counted(sources.known, 'file')} that the result has already.")
        yield site, loaded


def _extracted(earlier: Earlier, folder: Path) -> Earlier:
    """Picked baskets are copied out first, and so are those of format 1, which has them only as temporary views."""
    if earlier.copy or not (earlier.pick or earlier.run.format_version == 1):
        return earlier
    with Context(earlier.store) as context:
        extract_baskets(earlier.store, folder / "copy.duckdb", picked(context, earlier.pick))
    return replace(earlier, copy=folder / "copy.duckdb")


@contextmanager
def _site(options: ProfileOptions, database: Path | None, on_step: Callable[[Step], None] | None) -> Iterator[Site]:
    """`database` is the result being built; its folder takes the spill too, unless --scratch names another."""
    choice.refuse_unhonoured(options)
    with ExitStack() as stack:
        scratch = Path(options.scratch) if options.scratch and not choice.scratch_url(options) else None
        folder = stack.enter_context(workspace(scratch)) if scratch or not database else database.parent
        engine = stack.enter_context(closing(DuckDB(database, folder)))
        engine.limit(size_in_bytes(options.memory_limit), size_in_bytes(options.scratch_limit), options.threads)
        local, warehouse = Local(engine, Log(on_step)), choice.start(options, folder)
        yield WarehouseSite(local, stack.enter_context(closing(warehouse))) if warehouse else Site(local)


def _facts(dataset: Dataset) -> Facts:
    kept = [name for column, name in dataset.basket_facts.items() if column not in (CUSTOMER, DATE)]
    return Facts(
        dataset.basket_facts.get(CUSTOMER), dataset.basket_facts.get(DATE), kept, [*dataset.item_facts.values()]
    )
