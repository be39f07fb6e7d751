"""The questions about a result. The command line, `publish` and the tests of the API are made from this list."""

from typing import Any

from basketsql.analyses import (
    baskets,
    bundles,
    compare,
    evaluate,
    explain,
    itemsets,
    next_visit,
    recommend,
    rules,
    score,
    substitutes,
)
from basketsql.queries.question import Question

QUESTIONS: tuple[Question[Any], ...] = (
    bundles.QUESTION,
    rules.QUESTION,
    itemsets.QUESTION,
    score.QUESTION,
    baskets.QUESTION,
    recommend.QUESTION,
    evaluate.QUESTION,
    compare.QUESTION,
    substitutes.QUESTION,
    next_visit.QUESTION,
    explain.QUESTION,
)
