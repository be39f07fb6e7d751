"""Exact association-rule mining in SQL."""

from basketsql.analyses.evaluate.trials import Evaluation
from basketsql.analyses.shortlist import Shortlist
from basketsql.api import mine, open, profile
from basketsql.engines.steps import Step
from basketsql.errors import BasketsqlError, BudgetError, EngineError, InputError, OutputError, UsageError
from basketsql.mining.lattice import Level
from basketsql.result import Result
from basketsql.session import Profile
from basketsql.sources.lines import Accounting
from basketsql.store.schema import Run

__all__ = [
    "Accounting",
    "BasketsqlError",
    "BudgetError",
    "EngineError",
    "Evaluation",
    "InputError",
    "Level",
    "OutputError",
    "Profile",
    "Result",
    "Run",
    "Shortlist",
    "Step",
    "UsageError",
    "mine",
    "open",
    "profile",
]
