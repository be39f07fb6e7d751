"""basketsql's errors, as the built-in types that code written for mlxtend catches."""

from basketsql.errors import InputError, UsageError


class FrameError(InputError, ValueError):
    """A frame holds something that it should not."""


class MissingError(InputError, KeyError):
    """An itemset, an item or a metric is not there."""

    __str__ = Exception.__str__  # KeyError would put the message in quotes.


class ArgumentError(UsageError, TypeError):
    """An argument is absent, or of the wrong type."""


class NotFittedError(UsageError, AttributeError):
    """An encoder was used before `fit`."""
