import csv
import io

import pytest

import basketsql

CARTS = "cart;product\nc1;Gin\nc2;gin\nc2;tonic water\nc2;bagels\nc2;kale\n"


@pytest.fixture(scope="module")
def shop(fixtures, tmp_path_factory):
    path = tmp_path_factory.mktemp("shop") / "shop.duckdb"
    basketsql.mine(fixtures / "shop.csv", item="product", min_support=0.01, output=path).close()
    return path


def test_one_basket(run, shop):
    done = run("recommend", shop, "gin", "spageti")
    assert done.stdout.splitlines()[2].split()[:4] == ["1", "tonic", "water", "gin"]
    assert "Did you mean 'spaghetti'" in done.stderr


def test_a_file_of_baskets(run, shop, tmp_path):
    (tmp_path / "carts.csv").write_text(CARTS)
    done = run("recommend", shop, "--baskets", "carts.csv", "--basket", "cart", "--limit", 1, "--format", "csv")
    rows = [(row["basket"], row["item"], row["antecedent"]) for row in csv.DictReader(io.StringIO(done.stdout))]
    assert rows == [("c1", "tonic water", "gin"), ("c2", "cream cheese", "bagels")]
    assert "'kale'" in done.stderr


def test_the_file_of_baskets_is_never_replaced(run, shop, tmp_path):
    (tmp_path / "carts.csv").write_text(CARTS)
    assert run("recommend", shop, "--baskets", "carts.csv", "--basket", "cart", "-o", "carts.csv").exit_code == 1
    assert (tmp_path / "carts.csv").read_text() == CARTS


def test_it_needs_a_basket(run, shop):
    assert run("recommend", shop).exit_code == 2


def test_a_table_says_how_many_more_there_are(run, shop):
    every = run("recommend", shop, "spaghetti", "--sort", "lift", "--format", "csv").stdout.splitlines()[1:]
    assert (
        f"The first 2 of {len(every)} recommendations"
        in run("recommend", shop, "spaghetti", "--sort", "lift", "--limit", 2).stdout
    )


def test_the_table_for_a_web_shop(run, shop):
    rows = list(
        csv.DictReader(io.StringIO(run("recommend", shop, "--each-item", "--limit", 2, "--format", "csv").stdout))
    )
    assert len(rows) == 2 * 36
    assert ("gin", "1", "tonic water") in [(row["item"], row["rank"], row["suggestion"]) for row in rows]
    assert "* Popular anyway" in run("recommend", shop, "gin", "--limit", 30).stdout


def test_the_reason_says_how_often_the_customer_bought_it(run, shop, fixtures):
    with (fixtures / "shop.csv").open() as file:
        sales = list(csv.DictReader(file))
    customer = next(row["customer_id"] for row in sales if row["customer_id"])
    own = [(row["order_id"], row["product"]) for row in sales if row["customer_id"] == customer]
    (first,) = csv.DictReader(
        io.StringIO(run("recommend", shop, "--for", customer, "--limit", 1, "--format", "csv").stdout)
    )
    times, baskets = len({order for order, item in own if item == first["item"]}), len({order for order, _ in own})
    shown = run("recommend", shop, "--for", customer, "--limit", 1).stdout
    assert f"{times} of {baskets} baskets" in shown
    assert "Popular anyway" not in shown
