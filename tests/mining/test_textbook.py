"""The two textbook examples, value for value."""

import pytest

import basketsql
from basketsql.options.running import ALGORITHMS
from oracle import stored_itemsets

LETTERS = {"A": 3, "B": 3, "C": 4, "D": 3, "E": 2, "AC": 2, "AD": 2, "BC": 3, "CD": 2}


def measures(result, antecedent, consequent):
    query = "SELECT support, confidence, lift FROM rules WHERE antecedent = ? AND consequent = ?"
    return result.connection.execute(query, [antecedent, consequent]).fetchall()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_letters_itemsets(fixtures, algorithm):
    result = basketsql.mine(fixtures / "letters.csv", min_support="40%", algorithm=algorithm)
    assert {"".join(items): n for items, n in stored_itemsets(result).items()} == LETTERS


def test_letters_rules(fixtures):
    result = basketsql.mine(fixtures / "letters.csv", min_support=0.4)
    assert measures(result, ["A"], ["D"]) == [(2 / 5, 2 / 3, 10 / 9)]
    assert measures(result, ["C"], ["A"]) == [(2 / 5, 1 / 2, 5 / 6)]
    assert measures(result, ["A"], ["C"]) == [(2 / 5, 2 / 3, 5 / 6)]
    assert measures(result, ["B", "C"], ["D"]) == []
    assert result.score(["B", "C"], ["D"]).select("support, confidence, lift").fetchall()[0] == (1 / 5, 1 / 3, 5 / 9)


def test_letters_join_ten_pairs_keep_four_and_count_one_triple(fixtures):
    result = basketsql.mine(fixtures / "letters.csv", min_support=0.4)
    levels = result.sql("SELECT size, joined, pruned, counted, frequent FROM levels ORDER BY size").fetchall()
    assert levels == [(1, 5, 0, 5, 5), (2, 10, 0, 10, 4), (3, 1, 0, 1, 0)]


def test_market(fixtures):
    result = basketsql.mine(fixtures / "market.csv", min_count=2)
    assert stored_itemsets(result)["Bread", "Diaper", "Milk"] == 2
    assert measures(result, ["Diaper", "Milk"], ["Beer"]) == [(2 / 5, 2 / 3, 10 / 9)]
