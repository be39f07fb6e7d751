"""The options of `explain`."""

from dataclasses import KW_ONLY, dataclass

from basketsql.errors import UsageError
from basketsql.options import kinds
from basketsql.options.kinds import Count, Names, Options, Switch


@dataclass(repr=False, eq=False)
class ExplainOptions(Options):
    sql: Switch = kinds.switch("The statements as they ran, for DuckDB to replay; with --level, just that level's.")
    level: Count = kinds.count("K", "List the candidates of K items, with verdicts.")
    _: KW_ONLY
    with_: Names = kinds.names(
        "ITEM", "Only candidates that hold it; repeats. Without --level, say why just this itemset is there or missing."
    )
    limit: Count = kinds.count("N", "The first N candidates.", least=0)

    def __post_init__(self) -> None:
        if self.sql and (self.with_ or self.limit is not None):
            raise UsageError("--sql goes with no other option than --level.")
        if self.limit is not None and self.level is None:
            raise UsageError("--limit goes with --level.")
