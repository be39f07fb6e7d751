"""How the shortlist does on real and on shuffled data: `python benchmarks/evidence.py [PART...]`.

Prints figures of docs/statistics.md. The parts are shuffles, seasons, false-alarms, power, held-out and cost.
"""

import sys
from statistics import geometric_mean

import duckdb
import numpy as np
import pandas as pd

import basketsql
from run import RESULT, run
from shuffles import cafe, lines, placed_lines, planted, relabelled, shuffled, shuffled_within
from workloads import WORKLOADS

FIRST_TEST = (
    "SELECT count(DISTINCT itemset_id) FROM evidence JOIN rule_keys USING (rule_id) WHERE items_log_alpha <= ln(0.05)"
)
IS_PLANTED = "list_sort(antecedent || consequent) = ['x', 'y']"
ONE_HOUSEHOLD = "SELECT count(*) FROM evidence WHERE rank <= 100 AND top_customer_share > 0.5"


def mined(rows: pd.DataFrame, **options: object) -> basketsql.Result:
    return basketsql.mine(rows, basket="basket", item="item", item_case="keep", memory_limit="8GB", **options)


def counts(rows: pd.DataFrame) -> str:
    """The shortlist by the first test alone, and by all."""
    with mined(rows) as result:
        return f"{result.sql(FIRST_TEST).fetchall()[0][0]:,} | {result.shortlist().kept:,}"


def shuffles() -> None:
    print("| Data | Real: first test | Real: all tests | Null: first test | Null: all tests |")
    for name in ("groceries", "online_retail", "journey_categories"):
        real = lines(name)
        print(f"| {name}, shuffled | {counts(real)} | {counts(shuffled(real, 1))} |", flush=True)
    journey = lines("journey")
    print(f"| journey, relabelled | {counts(journey)} | {counts(relabelled(journey, 1))} |")
    print(f"| café, shuffled | | | {counts(cafe(1))} |")
    print("Of Journey's top 100, mostly one household's:", mined(journey).sql(ONE_HOUSEHOLD).fetchall()[0][0])


def seasons() -> None:
    def kept(rows: pd.DataFrame) -> str:
        return " | ".join(f"{mined(rows, ignore_season=ignores).shortlist().kept:,}" for ignores in (True, False))

    print("| Data | --ignore-season | Default |")
    retail, journey = placed_lines("online_retail"), placed_lines("journey")
    print(f"| online_retail | {kept(retail)} |")
    for unit, period in (("weeks", "W"), ("days", "D")):
        within = shuffled_within(retail, retail["date"].dt.to_period(period), 1)
        print(f"| shuffled within {unit} | {kept(within)} |", flush=True)
    print(f"| Journey | {kept(journey)} |")
    print(f"| shuffled within stores | {kept(shuffled_within(journey, journey['store'], 1))} |")


def false_alarms() -> None:
    groceries = lines("groceries")
    alarms = sum(mined(shuffled(groceries, seed)).shortlist().kept > 0 for seed in range(100))
    print(f"{alarms} of 100 shuffles of Groceries give a rule.")


def power(tries: int = 9) -> None:
    """The fewest baskets at which a planted pair is found in most tries, by bisection."""
    noise = shuffled(lines("groceries"), 0)
    print("| Lift | First test | All tests |")
    for lift in (2, 3, 5, 10):
        fewest = []
        for column in ("items_log_alpha", "log_alpha"):
            passes = f"FROM evidence JOIN rules USING (rule_id) WHERE {column} <= ln(0.05) AND {IS_PLANTED}"
            low, high = 5, 640
            while high > 1.1 * low + 1:
                middle = round((low * high) ** 0.5)
                results = (
                    mined(planted(noise, middle, lift, seed), min_count=10, max_size=2, min_confidence=0)
                    for seed in range(tries)
                )
                is_found = 2 * sum(bool(result.sql(passes).fetchall()) for result in results) > tries
                low, high = (low, middle) if is_found else (middle, high)
            fewest.append(high)
        print(f"| {lift} | {fewest[0]} | {fewest[1]} |", flush=True)


def held_out() -> None:
    """Mine half of the customers, and take each rule's adjusted lift among the other half."""
    for name in ("online_retail", "journey"):
        every = lines(name)
        half = duckdb.sql("SELECT hash(coalesce(customer::VARCHAR, basket::VARCHAR)) % 2 = 0 AS first FROM every").df()
        found = mined(every[half["first"]]).sql("SELECT antecedent, consequent[1] FROM shortlist").fetchall()
        holds = adjusted_lifts(every[~half["first"]], found)
        print(f"{name}: {sum(lift > 1 for lift in holds) / len(holds):.1%} of {len(holds):,} rules hold.", flush=True)


def adjusted_lifts(rows: pd.DataFrame, rules: list[tuple[list[str], str]]) -> list[float]:
    """Counted here, and not by basketsql. A rule that the baskets say nothing of gets 0."""
    numbers, _ = pd.factorize(rows["basket"])
    sizes = np.bincount(numbers)
    places = pd.Series(numbers).groupby(rows["item"].astype(str).to_numpy()).indices

    def band(size: np.ndarray) -> np.ndarray:
        return np.where(size <= 10, size, 10 + np.ceil(np.log(np.maximum(size, 1) / 10) / np.log(1.1) - 1e-9)).astype(
            int
        )

    def holds(item: str) -> np.ndarray:
        mask = np.zeros(len(sizes), bool)
        mask[numbers[places.get(item, [])]] = True
        return mask

    at_size, less_one = band(sizes), band(sizes - 1)

    def lift(left: list[str], x: str, y: str) -> float:
        among = np.logical_and.reduce([np.ones(len(sizes), bool), *(holds(item) for item in left if item != x)])
        has_x, has_y = holds(x)[among], holds(y)[among]
        group = np.where(has_x, less_one[among], at_size[among])
        n, with_x, with_y = (np.bincount(group, weights) for weights in (None, has_x, has_y))
        expected = (with_x * with_y / np.maximum(n, 1)).sum()
        return (has_x & has_y).sum() / expected if expected else 0

    return [min(lift(left, x, y) for x in left) for left, y in rules]


def cost() -> None:
    """Whole processes at the chosen support; the best of three."""
    ratios = []
    for workload in WORKLOADS:
        if not workload.dense and workload.dataset not in ("journey_20", "journey_80"):
            mine = [sys.executable, "-m", "basketsql", "mine", str(workload.file), "-q", "-o", str(RESULT)]
            times = [[run([*mine, *options]).seconds for options in (["--no-shortlist"], [])] for _ in range(3)]
            plain, tested = map(min, zip(*times, strict=True))
            ratios.append(tested / plain)
            print(f"| {workload.name} | {plain:.2f} s | {tested:.2f} s | {ratios[-1]:.2f} |", flush=True)
    print(f"Geometric mean: {geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    parts = {
        "shuffles": shuffles,
        "seasons": seasons,
        "false-alarms": false_alarms,
        "power": power,
        "held-out": held_out,
        "cost": cost,
    }
    for part in sys.argv[1:] or parts:
        parts[part]()
