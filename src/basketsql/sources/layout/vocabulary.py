"""What column names and cells usually mean. Names are compared without case, accents or punctuation."""

import re
import unicodedata
from functools import lru_cache

YES = ("true", "t", "yes", "y", "x", "✓", "✔", "ja", "oui", "si", "sí", "wahr", "vrai", "verdadero")
NO = ("false", "f", "no", "n", "nein", "non", "falsch", "faux", "falso")
MISSING = ("", "?", "-", "–", "na", "n/a", "nan", "null", "none", "nat", "<na>", "\\n")
NOBODY = ("(not set)", "(none)", "(null)", "(blank)", "na", "n/a", "<na>", "nan", "null", "none", "undefined", "-", "?")
"""What stands in for a missing key or customer."""
TOTALS = ("total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "gesamtergebnis", "totaal")

_NUMBER = "(id|no|nr|num|number|nummer|numero|key|code|ref|reference)"
_OF = "(id|no|nr|n|num|numero|code|codigo|nom|nombre)(de|du|del)?"
_BASKET = (
    "(sales|pos)?(order|transaction|trans|txn|trx|tx|invoice|receipt|basket|ticket|cart|session)"
    "|(sales|billing)document|vbeln|tid|bestell|bestellung|auftrags?|beleg|(kassen)?bon|rechnungs?"
    "|commande|facture|pedido|factura|ordine|scontrino"
)
_ITEM = (
    "product|prod|item|article|artikel|produkt|produit|producto|produto|articulo|prodotto|material|matnr"
    "|sku|stockcode|upc|ean|gtin|asin|plu|barcode"
)
_NAME = "(name|title|description|desc|sku|bezeichnung)"

KEY = re.compile(f"({_BASKET}){_NUMBER}?|{_OF}({_BASKET})|(sales?|bill|purchase|check|visit|trip){_NUMBER}")
ITEM = re.compile(
    f"({_ITEM})({_NUMBER}|{_NAME}|purchased|bought)?|{_OF}({_ITEM})|(lineitem|variant){_NAME}|description"
)
CODE = re.compile(f"({_NUMBER}|sku|upc|ean|gtin|asin|plu|matnr)$")
ITEMS = re.compile("(item|product|sku|article)(s|s?list|set)(purchased|bought)?|(basket|order)items")
"""A column that may hold a whole basket."""
SLOT = re.compile(rf"({_ITEM}|v|col|column)?\d+")
"""One of the numbered columns across which a basket is spread."""
OWNER = re.compile(
    f"id|(customer|cust|client|member|user|household|respondent|person|patient|student|kunden?){_NUMBER}?"
)
"""An id that is not a basket's as a rule: one customer has many."""
CUSTOMER = re.compile(f"customer|(customer|cust|client|member|user|household|kunden?){_NUMBER}")
QUANTITY = re.compile(
    "(lineitem|line|item|order|sales)?(quantity|qty)(ordered|sold)?|units(sold)?|menge|anzahl|quantite|cantidad"
)
VOID = re.compile("(is)?(line|item)?(is)?(void|voided|cancell?ed|storno|storniert|annule|anulado)(flag|ind|line|item)?")
VISITOR = re.compile(".*(user|visitor|client|customer|session|event).*")
"""Every row of a log has these, whether it is of an order or not."""
ANY_DAY = re.compile(".*(date|day|datum|fecha)")
INDEX = re.compile(r"|index|unnamed\d+|indexlevel\d+|row(id|no|num|number)?|id|no|nr")
STORE = re.compile(
    f"(store|shop|branch|outlet|till|register|terminal|pos|filiale|kasse|magasin|tienda)({_NUMBER}|name)?"
    f"|(location|site|restaurant|kiosk|lane|checkout|venue|franchise|standort)({_NUMBER}|name)?"
)
DAY = re.compile(f"({_BASKET}|sales?|purchase|business)?(date|datetime|timestamp|day|datum|fecha)|createdat")


@lru_cache(maxsize=16384)
def plain(name: str) -> str:
    """orderid for ' Order_ID ', and orderno for 'Order #'."""
    letters = unicodedata.normalize("NFKD", name.replace("#", "no")).casefold()
    return "".join(letter for letter in letters if letter.isalnum())


def means(pattern: re.Pattern[str], name: str) -> bool:
    return pattern.fullmatch(plain(name)) is not None


def is_total(cell: str) -> bool:
    return cell.lower().rstrip(": ") in TOTALS


def is_flag(cell: str) -> bool:
    return cell.lower() in _FLAGS


def is_number(cell: str) -> bool:
    return _NUMERIC.fullmatch(cell) is not None


def is_moment(cell: str) -> bool:
    """A date or a time of day."""
    return _MOMENT.fullmatch(cell) is not None


def is_time(cell: str) -> bool:
    return re.fullmatch(_TIME, cell) is not None


def has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


_FLAGS = frozenset((*YES, *NO, *MISSING, "0", "1", "0.0", "1.0", "0,0", "1,0", "0.00", "1.00"))
_NUMERIC = re.compile(r"[-+]?\d[\d.,]*([eE][-+]?\d+)?")
_DATE = r"\d{1,4}([-/.])\d\d?\1\d{1,4}|\d\d?[- ][A-Za-z]{3}[- ]\d{2,4}|[A-Za-z]{3}[- ]\d\d?,?[- ]\d{2,4}"
_TIME = r"\d\d?:\d\d[\d:.+Z-]*( ?[AaPp][Mm])?"
_MOMENT = re.compile(f"(?:{_DATE})(?:[ T]{_TIME})?|{_TIME}")
