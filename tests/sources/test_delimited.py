"""Text files as people and programs save them."""

import gzip
import io
import sys
from pathlib import Path

import duckdb
import pytest

from basketsql.errors import InputError, UsageError
from basketsql.sources.readers import plaintext

EXPECTED = [["bun"], ["jam", "tea"], ["tea"]]
LONG = "order_id,product,qty\n1,tea,1\n1,jam,2\n2,tea,1\n3,bun,1\n"

SAME = {
    "semicolons": LONG.replace(",", ";"),
    "tabs": LONG.replace(",", "\t"),
    "pipes": LONG.replace(",", "|"),
    "sep line": "sep=;\n" + LONG.replace(",", ";"),
    "old Mac": LONG.replace("\n", "\r"),
    "spaces after commas": LONG.replace(",", ", "),
    "trailing separators": LONG.replace("\n", ",\n"),
    "trailing separator in the header only": LONG.replace("qty", "qty,"),
    "line of spaces": LONG.replace("2,tea", "   \n2,tea"),
    "blank lines first": "\n\n" + LONG,
    "padded title": "Sales,,\nStore:,Leeds,\n,,\n" + LONG,
    "title that names a column": "Order,17\nProduct\n\n" + LONG,
    "group names above": "Sale,Goods,Goods\n" + LONG,
    "title from another system": "Sales\n" + LONG.replace("\n", "\r\n"),
    "title with quotes": '"Best" sellers\n' + LONG,
    "line break in the header": LONG.replace("\n", "\r\n").replace("qty", '"qty\n(pcs)"'),
    "units below": LONG.replace("qty\n", "qty\n,,pcs\n"),
    "total": LONG + "Total,4,5\n",
    "footer": LONG + "\nExported by Ann\n(4 rows)\n",
    "joined files": LONG.replace("2,tea", "\ufefforder_id,product,qty\n2,tea"),
    "line break in a field": LONG.replace("jam,2", 'jam,"2\nor 3"'),
    "no-break spaces": LONG.replace("1,jam", "\u00a01\t,jam\u00a0"),
    "pandas index": ",order_id,product\n0,1,tea\n1,1,jam\n2,2,tea\n3,3,bun\n",
    "a customer beside the order": "Customer ID,Order No.,Item Name\n7,1,tea\n7,1,jam\n7,2,tea\n7,3,bun\n",
    "German": "Belegnummer;Artikel\n1;tea\n1;jam\n2;tea\n3;bun\n",
    "Shopify": "Name,Id,Lineitem quantity,Lineitem name\n#1,9,1,tea\n#1,,1,jam\n#2,8,1,tea\n#3,7,1,bun\n",
    "joined items": 'order_id,items\n1,"tea, jam"\n2,tea\n3,bun\n',
    "items joined by pipes": "order_id,products\n1,tea|jam\n2,tea\n3,bun\n",
    "lists saved by pandas": "order_id,items\n1,\"['tea', 'jam']\"\n2,['tea']\n3,['bun']\n",
    "numbered columns": "order_id,item 1,item 2\n1,tea,jam\n2,tea,\n3,bun\n",
    "columns numbered by pandas": "0,1\ntea,jam\ntea,\nbun,\n",
    "baskets": "tea\njam,tea\nbun\n",
    "baskets with semicolons": "tea\njam;tea\nbun\n",
    "baskets in quotes": '"tea"\n"jam", "tea"\n"bun"\n',
    "baskets in one cell": '"tea"\n"jam,tea"\n"bun"\n',
    "baskets under a heading": "Items\ntea\njam,tea\nbun\n",
    "baskets under a title": "Till report\n\ntea\njam,tea\nbun\n",
    "baskets under remarks": "# Exported: today\ntea\njam,tea\nbun\n",
    "one-hot with a remark": "tea,jam,bun,note\n1,1,0,gift\n1,0,0,\n0,0,1,late\n",
    "baskets with ids": "T1,tea\nT2,jam,tea\nT3,bun\n",
    "baskets with mixed line ends": "tea\r\njam,tea\n\n  \nbun\r",
    "one-hot": "tea,jam,bun\n1,1,0\n1,0,0\n0,0,1\n",
    "one-hot with a title and a total": "Sales\n\nid,tea,jam,bun\n1,1,1,0\n2,1,0,0\n,,,\n3,0,0,1\nTotal,2,1,1\n",
    "one-hot in words": "Receipt;tea;jam;bun\nA;WAHR;ja;falsch\nB;yes;no;no\nC;;;x\n",
    "quantities": "InvoiceNo,tea,jam,bun\n11,12.0,2.0,0.0\n12,3.0,0.0,0.0\n13,0.0,0.0,1.0\n",
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_the_same_baskets(read, write, text):
    assert read(write(text)).baskets == EXPECTED


REFUSED = {
    "a field too few": (LONG.replace("2,tea,1", "2,tea"), "data.csv, line 4"),
    "cut short": (LONG + "4,te", "line 6"),
    "an open quote": (LONG.replace("jam", '"jam'), "line 3"),
    "lines are counted in the file": ('Title\n\norder_id,product\n1,"a\nb"\n2,jam,large\n', "line 6"),
    "a remark among the rows": (LONG.replace("2,tea", "Page two\n2,tea"), "line 4"),
    "a stray comma before a trailing one": (LONG.replace("\n", ",\n").replace("jam", "jam, big"), "line 3"),
    "full rows": ("tea,jam\nbun,egg\n", "layout='basket'"),
    "no header": ("1,tea\n1,jam\n2,tea\n", "basket=COLUMN"),
    "an unknown header and a stray comma": ("foo,bar\n1,tea\n1,jam, big\n2,tea\n", "basket=COLUMN"),
    "an unknown header and a gap": ("foo,bar,baz\n1,tea,\n1,jam,gift\n2,tea,\n", "basket=COLUMN"),
    "no header and gaps": ("1,tea\n1,jam\n2,\n3,tea\n", "basket=COLUMN"),
    "flags on lines": ("order,foo,a,b,c\n1,tea,1,0,0\n1,jam,0,1,1\n", "item=COLUMN"),
    "an unknown header over baskets": ("one,two,three\n" + "tea,jam,\njam,,\n" * 10, "layout='basket'"),
    "a table in one column": ('"order_id,product"\n"1,tea"\n', "single cell"),
    "two keys": ("order_id,invoice_no,item\n1,1,tea\n", "basket='order_id' or basket='invoice_no'"),
    "only a customer": ("Member,Date,item\n1,2026-01-01,tea\n", r"basket=\['Member', 'Date'\]"),
    "numbers start again daily": (
        "date,receipt,item\n1/1/2026 9:00,1,tea\n2/1/2026 9:00,1,jam\n",
        r"basket=\['date', 'receipt'\]",
    ),
    "rounded keys": ("order_id,item\n1.23457E+11,tea\n", "rounded"),
    "two columns of one name": ("order_id,item,item\n1,tea,jam\n", "item"),
    "empty": ("", "no baskets"),
    "no item anywhere": ("order_id,item\n1,\n2, \n", "no baskets.*2 no item"),
}


@pytest.mark.parametrize(("text", "message"), REFUSED.values(), ids=REFUSED)
def test_refused(read, write, text, message):
    with pytest.raises(InputError, match=message):
        read(write(text))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("1,tea\n1,jam\n2,tea\n3,bun\n", {"layout": "long"}),
        ("foo,bar\n1,tea\n1,jam\n2,tea\n3,bun\n", {"layout": "long"}),
        ("tea,1\njam,1\ntea,2\nbun,3\n", {"basket": "column2", "item": "column1"}),
        ("1,tea\n1,jam\n2,tea\n3,bun\n", {"columns": "order_id,product"}),
        ("Report\nA b,C,d\n1,tea,\n1,jam,\n2,tea,\n3,bun,\n", {"basket": "a_b", "item": "c"}),
        ("TID,Items\n1,tea,jam\n2,tea\n3,bun\n", {"layout": "basket"}),
        ("what,else\ntea,jam\ntea\nbun\n", {"layout": "basket", "header": True}),
        ("Mon,tea,jam\nMon,tea\nTue,bun\n", {"layout": "basket", "ignore": "column1"}),
        ("tea jam\ntea\nbun\n", {"layout": "basket", "delimiter": "space"}),
        ("order,stuff\n1,tea + jam\n2,tea\n3,bun\n", {"item": "stuff", "item_separator": "+"}),
        ("who,tea,jam,bun\nAl,1,1,0\nAl,1,0,0\nBo,0,0,1\n", {"layout": "onehot", "ignore": "who"}),
    ],
)
def test_options_settle_what_is_unclear(read, write, text, options):
    assert read(write(text), **options).baskets == EXPECTED


def test_what_is_first_seen_late_is_read_as_written(read, write):
    rows = "".join(f"{number},{number % 7}\n" for number in range(30_000))
    found = read(write(f'order_id,product\n{rows}x,007\nx,"a,b"\n'))
    assert found.by_key["x"] == ["007", "a,b"]
    with pytest.raises(InputError, match="line 30002"):
        read(write(f"order_id,product\n{rows}1,a,b\n"))


def test_a_first_basket_that_looks_like_a_header_is_a_basket(read, write):
    found = read(write("basket,ribbon\nribbon\ncard,basket,ribbon\n"))
    assert found.baskets == [["basket", "card", "ribbon"], ["basket", "ribbon"], ["ribbon"]]


def test_quotes_in_basket_lines(read, write):
    found = read(write('"jam, 12"" jar",tea\n12" pizza\n"two\nlines",tea,bun\n'), layout="basket")
    assert found.baskets == [['12" pizza'], ["bun", "tea", "two\nlines"], ['jam, 12" jar', "tea"]]


def test_commas_in_names_do_not_outvote_semicolons(read, write):
    found = read(write("jam, large;tea\njam, large\njam, large\ntea;bun;jam, large\n"))
    assert found.by_key["2"] == ["jam, large"]


def test_one_huge_basket(read, write):
    items = [f"item {number}" for number in range(50_000)]
    assert read(write("tea\n" + ",".join(items) + "\ntea,jam\n")).by_key["2"] == sorted(items)


def test_fimi_rows_of_equal_width(read, write):
    assert read(write("1 2 3 \n1 2  4\n", "x.dat")).baskets == [["1", "2", "3"], ["1", "2", "4"]]


def test_compressed(read, write):
    Path("a.csv.gz").write_bytes(gzip.compress(LONG.encode("utf-16")))
    duckdb.execute(f"COPY (FROM '{write(LONG)}') TO 'a.csv.zst'")
    assert read("a.csv.gz").baskets == read("a.csv.zst").baskets == EXPECTED
    Path("cut.csv.gz").write_bytes(gzip.compress(LONG.encode())[:-12])
    with pytest.raises(InputError, match=r"cut\.csv\.gz"):
        read("cut.csv.gz")


def test_standard_input(read, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(LONG.encode()))))
    assert read("-").baskets == EXPECTED


def test_encoding_option(read, write):
    file = write("order_id,product\n1,чай\n", encoding="cp1251")
    assert read(file, encoding="cp1251").baskets == [["чай"]]
    with pytest.raises(UsageError, match="no encoding"):
        read(file, encoding="klingon")


def test_a_large_file_is_utf8_unless_told(read, write, monkeypatch):
    monkeypatch.setattr(plaintext, "DETECTED_BYTES", 10)
    file = write(LONG + "3,bun,1\n" * 5000 + "4,thé,1\n", encoding="cp1252")
    with pytest.raises(InputError, match="encoding="):
        read(file)
    assert read(file, encoding="cp1252").by_key["4"] == ["thé"]
