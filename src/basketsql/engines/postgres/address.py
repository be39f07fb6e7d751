"""A postgresql:// URL. It may hold a password, so no message repeats any part of one that can't be read."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from basketsql.errors import UsageError

_MALFORMED = (
    "The PostgreSQL URL is malformed (it is not shown, as it may hold a password). The form is "
    "postgresql://USER@HOST:PORT/DATABASE. Give the password in PGPASSWORD or the password file, "
    "or write @ / ? & % and spaces in it as %40 %2F %3F %26 %25 and %20."
)


def is_address(text: object) -> bool:
    """Whether a text is meant as one, however badly it is typed."""
    return isinstance(text, str) and re.match(r"\s*(jdbc:)?postgres(ql)?(\+\w+)?(:|//)", text, re.I) is not None


@dataclass(frozen=True)
class Address:
    parameters: dict[str, str] = field(repr=False)
    """libpq's. What the URL leaves out comes from its variables and files."""

    @classmethod
    def parse(cls, url: str) -> "Address":
        try:
            from psycopg import Error
            from psycopg.conninfo import conninfo_to_dict
        except ImportError as error:
            raise UsageError("PostgreSQL needs an extra: pip install 'basketsql[postgres]'") from error
        parameters = None
        # After a stray @ or /, libpq would take the rest of a password for the host or the database.
        if re.fullmatch(r"postgres(ql)?://([^@/?]*@)?[^@]*", url):
            with suppress(Error, UnicodeError):
                parameters = {name: str(value) for name, value in conninfo_to_dict(url).items()}
        if parameters is None or not re.fullmatch(r"[\d,]*", parameters.get("port", "")):
            raise UsageError(_MALFORMED)
        if any(re.search(r"password\s*=", text, re.I) for name, text in parameters.items() if "password" not in name):
            raise UsageError(_MALFORMED)
        return cls(parameters)

    def __str__(self) -> str:
        host, port, database = (self.parameters.get(name, "") for name in ("host", "port", "dbname"))
        return f"postgresql://{host}{port and ':'}{port}/{database}"
