"""The verbs that start from a source or a file. The others are methods of `Result`."""

from contextlib import ExitStack
from pathlib import Path

from basketsql.engines.steps import Step
from basketsql.engines.workspace import only_writer, workspace
from basketsql.errors import OutputError, UsageError
from basketsql.options.kinds import function
from basketsql.options.running import MineOptions, OpenOptions, ProfileOptions
from basketsql.result import Result
from basketsql.session import Profile, build, plain_failures, profile_of
from basketsql.sources.earlier import earlier_in
from basketsql.sources.locate import Sources
from basketsql.sources.naming import sources_for
from basketsql.store.replace import Destination


@function(MineOptions)
def mine(options: MineOptions) -> Result:
    """Mine a source, and return the result open for reading."""
    with plain_failures(), ExitStack() as lock, ExitStack() as cleanup:
        earlier, chosen = earlier_in(options, cleanup)
        sources = sources_for(chosen, earlier)
        destination = _destination(chosen, sources)
        if destination:
            destination.check()
            tell = options.on_step or (lambda step: None)
            lock.enter_context(only_writer(destination.target, lambda: tell(Step("waiting", None, "duckdb", ""))))
        if earlier and earlier.store.is_outdated:  # The run that was waited for has added to it.
            cleanup.close()
            earlier, chosen = earlier_in(options, cleanup)
            sources = sources_for(chosen, earlier)
        options = chosen
        with workspace(destination.target.parent if destination else None) as folder:
            built = folder / "result.duckdb"
            build(built, sources, options)
            cleanup.close()
            if not destination:
                # The open connection keeps the file's contents readable after its folder is removed.
                return Result(built, options, temporary=True)
            if earlier and earlier.store.is_outdated:
                raise OutputError(
                    f"{earlier.store.file} was replaced during this run, so nothing was written. Run it again."
                )
            destination.receive(built)
    return Result(destination.path, options)


def _destination(options: MineOptions, sources: Sources) -> Destination | None:
    if not options.output:
        return None
    earlier = sources.earlier
    if options.output is not True:
        destination = Destination(Path(options.output).expanduser())
    elif earlier:
        destination = Destination(earlier.store.file)
    else:
        destination = Destination(Path(f"{sources.stem}.rules.duckdb"), sources.names)
    is_in_place = earlier and destination.path.exists() and destination.path.samefile(earlier.store.file)
    if earlier and is_in_place and earlier.level:
        raise UsageError(
            f"With --item, {earlier.store.file.name} would lose its own items. Name another result with -o."
        )
    if earlier and is_in_place and (earlier.pick or options.no_baskets):
        raise UsageError(
            f"With {'--where' if earlier.pick else '--no-baskets'}, {earlier.store.file.name} would lose "
            "baskets. Name another result with -o."
        )
    return destination


@function(ProfileOptions)
def profile(options: ProfileOptions) -> Profile:
    """Read a source as `mine` would, and describe it."""
    with plain_failures(), ExitStack() as cleanup:
        earlier, options = earlier_in(options, cleanup)
        return profile_of(sources_for(options, earlier), options)


@function(OpenOptions)
def open(options: OpenOptions) -> Result:
    """Open a result file for reading."""
    return Result(Path(options.path or "").expanduser(), options)
