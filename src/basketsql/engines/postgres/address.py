"""A postgresql:// URL, or libpq's `host=... dbname=...`.

It may hold a password, so no message repeats any part of one that can't be read.
"""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from glob import iglob

from basketsql.errors import UsageError
from basketsql.words import needs_extra

_MALFORMED_URL = (
    "The PostgreSQL URL is malformed (it is not shown, as it may hold a password). The form is "
    "postgresql://USER@HOST:PORT/DATABASE. Give the password in PGPASSWORD or the password file, "
    "or write @ / ? & % and spaces in it as %40 %2F %3F %26 %25 and %20."
)
_MALFORMED_KEYWORDS = (
    "The PostgreSQL address is malformed (it is not shown, as it may hold a password). The form is "
    '"host=HOST port=PORT dbname=DATABASE user=USER". Give the password in PGPASSWORD or the password file, '
    "or put it in single quotes."
)
_URL = re.compile(r"\s*(jdbc:)?postgres(ql)?(\+\w+)?(:|//)", re.I)
_KEYWORD = re.compile(r"""(^|[\s;,'"])(host|hostaddr|dbname|service|user|(ssl)?password|pwd)\s*=""", re.I)


def is_address(text: object) -> bool:
    """Whether a text is meant as one, however badly it is typed. A partition's folder, such as host=web1, is not."""
    if not isinstance(text, str):
        return False
    return bool(_URL.match(text) or (_KEYWORD.search(text) and not _names_files(text)))


def _names_files(text: str) -> bool:
    return os.path.lexists(text) or any(iglob(text, recursive=True))  # noqa: PTH207 (Path.glob takes no absolute path)


@dataclass(frozen=True)
class Address:
    parameters: dict[str, str] = field(repr=False)
    """libpq's. What the address leaves out comes from its variables and files."""

    @classmethod
    def parse(cls, text: str) -> "Address":
        try:
            from psycopg import Error
            from psycopg.conninfo import conninfo_to_dict
        except ImportError as error:
            raise UsageError(needs_extra("PostgreSQL", "postgres")) from error
        parameters: dict[str, str] | None = None
        is_url = _URL.match(text)
        # After a stray @ or /, libpq would take the rest of a password for the host or the database.
        text = (
            re.sub(r"(?<=[?&])(user|password)=[^&]*", lambda found: found[0].replace("@", "%40"), text)
            if is_url
            else text
        )
        if not is_url or re.fullmatch(r"postgres(ql)?://([^@/?]*@)?[^@]*", text):
            with suppress(Error, UnicodeError):
                parameters = {name: str(value) for name, value in conninfo_to_dict(text).items()}
        if parameters is None or parameters.keys() == {"password"} or any(map(_is_misplaced, parameters.items())):
            raise UsageError(_MALFORMED_URL if is_url else _MALFORMED_KEYWORDS)
        return cls(parameters)

    def __str__(self) -> str:
        host, port, database = (self.parameters.get(name, "") for name in ("host", "port", "dbname"))
        return f"postgresql://{host}{port and ':'}{port}/{database}"


def _is_misplaced(parameter: tuple[str, str]) -> bool:
    """Whether a value that messages may show looks as if a password had slipped into it."""
    name, value = parameter
    if name == "port":
        return not re.fullmatch(r"[\d,]*", value)
    return "password" not in name and re.search(r"(password|pwd)\s*=|:.*@", value, re.I) is not None
