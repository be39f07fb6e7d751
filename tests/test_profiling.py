from collections import Counter
from pathlib import Path

import basketsql
import oracle
from basketsql.mining.planning.budget import Budget


def test_profile_agrees_with_the_oracle():
    baskets = oracle.random_baskets(2, baskets=400, items=8)
    found = basketsql.profile(baskets)
    assert found.sizes == Counter(map(len, baskets))
    assert dict(found.commonest) == Counter(item for basket in baskets for item in basket)
    assert len(found.supports) > 5
    for _, count, items, pairs in found.supports:
        sizes = Counter(map(len, oracle.itemsets(baskets, count, max_size=2)))
        assert (items, pairs) == (sizes[1], sizes[2])


def test_the_command_prints_bars_and_writes_nothing(run, fixtures):
    done = run("profile", fixtures / "market.csv")
    assert done.exit_code == 0
    assert "18 read = 18 used + 0 dropped" in done.stdout
    assert any(line.split()[:3] == ["Bread", "4", "80.0%"] and "█" in line for line in done.stdout.splitlines())
    assert not list(Path().iterdir())


def test_shapes_that_betray_a_wrong_column():
    Path("lines.csv").write_text("n,shop,item\n" + "".join(f"{n},{n // 25},i{n % 4}\n" for n in range(30)))
    assert "Every basket has one item" in " ".join(basketsql.profile("lines.csv", basket="n", item="item").notes)
    assert "holds 25 of the 30 lines" in " ".join(basketsql.profile("lines.csv", basket="shop", item="item").notes)


def test_supports_with_too_many_pairs_are_left_out(monkeypatch):
    monkeypatch.setattr("basketsql.mining.profiling.full_budget", lambda options: Budget(100, 10**6))
    found = basketsql.profile([[f"i{n}" for n in range(20)]] * 3 + [["i0", "i1"]] * 197)
    assert found.supports_cut_short
    assert found.supports[-1] == (0.02, 4, 2, 1)


def test_rare_items_add_nothing_to_the_pairs_of_frequent_ones():
    """There are enough pairs to count in buckets. Only milk and tea meet more than once."""
    baskets = [[f"common {at % 60}"] for at in range(60_000)] + [["milk", f"common {at}"] for at in range(60)]
    baskets += [["milk", "tea", *(f"rare {at} {own}" for own in range(300))] for at in range(3_500)]
    assert {pairs for _, count, _, pairs in basketsql.profile(baskets).supports if count <= 2_000} == {1}
