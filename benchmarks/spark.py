"""basketsql on Spark against MLlib's FPGrowth: python benchmarks/spark.py [WORKLOAD...]

Each run is a process of its own with the same Spark settings. The clock starts once the session is up, at the
long Parquet file, and stops when the itemsets and rules are stored. The answers are then compared.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import duckdb

import basketsql
from workloads import CONFIDENCE, WORKLOADS, Workload

NAMED = {workload.name: workload for workload in WORKLOADS}
DEFAULT = ["Groceries", "retail", "T10I4D100K", "Journey × 8"]
SETTINGS = {
    "spark.master": "local[*]",
    "spark.driver.memory": "3g",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "OFF",
}
TIMEOUT = 900

DIFFERENCES = """
    WITH ours AS (
        SELECT items, [] AS consequent, support_count FROM itemsets
        UNION ALL
        SELECT antecedent, consequent, support_count FROM rules WHERE len(consequent) = 1
    ),
    theirs AS (
        SELECT list_sort(CAST(items AS VARCHAR[])), [], freq FROM read_parquet($itemsets)
        UNION ALL
        SELECT
            list_sort(CAST(antecedent AS VARCHAR[])),
            CAST(consequent AS VARCHAR[]),
            round(support * (SELECT baskets FROM run))
        FROM read_parquet($rules)
    )
    SELECT count(*) FROM ((FROM ours EXCEPT ALL FROM theirs) UNION ALL (FROM theirs EXCEPT ALL FROM ours))
"""


def with_basketsql(session, workload: Workload, folder: Path) -> None:
    thresholds = {"min_support": Fraction(workload.support), "min_confidence": Fraction(CONFIDENCE)}
    columns = {"layout": "long", "basket": "basket", "item": "item", "no_shortlist": True}
    basketsql.mine(workload.file, engine="spark", output=folder / "ours.duckdb", **columns, **thresholds).close()


def with_mllib(session, workload: Workload, folder: Path) -> None:
    """The baskets and the itemsets are cached, and every core has a partition, as its guide advises."""
    from pyspark.ml.fpm import FPGrowth
    from pyspark.sql.functions import collect_set

    cores = session.sparkContext.defaultParallelism
    lines = session.read.parquet(str(workload.file)).repartition(cores, "basket")
    baskets = lines.groupBy("basket").agg(collect_set("item").alias("items")).select("items").cache()
    model = FPGrowth(minSupport=float(workload.support), minConfidence=float(CONFIDENCE)).fit(baskets)
    model.freqItemsets.cache().write.parquet(str(folder / "itemsets"), mode="overwrite")
    model.associationRules.write.parquet(str(folder / "rules"), mode="overwrite")


MINERS = {"basketsql": with_basketsql, "MLlib": with_mllib}


def run_here(miner: str, workload: Workload, folder: Path) -> float:
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    session = SparkSession.builder.config(map=SETTINGS).getOrCreate()
    began = time.perf_counter()
    MINERS[miner](session, workload, folder)
    seconds = time.perf_counter() - began
    session.stop()
    return seconds


def run_apart(miner: str, workload: Workload, folder: str) -> float:
    command = [sys.executable, __file__, workload.name, "--only", miner, "--folder", folder]
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT, cwd=folder)
    if done.returncode:
        sys.exit(f"{miner} failed on {workload.name}:\n{done.stderr[-3000:]}")
    return float(done.stdout)


def compare(workload: Workload, repeats: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        rounds = [[run_apart(miner, workload, folder) for miner in MINERS] for _ in range(repeats)]
        with duckdb.connect(f"{folder}/ours.duckdb", read_only=True) as result:
            theirs = {name: f"{folder}/{name}/*.parquet" for name in ("itemsets", "rules")}
            if differences := result.execute(DIFFERENCES, theirs).fetchall()[0][0]:
                sys.exit(f"{workload.name}: {differences:,} itemsets or rules differ from MLlib's.")
            itemsets = result.execute("SELECT itemsets FROM run").fetchall()[0][0]
    ours, mllib = map(statistics.median, zip(*rounds, strict=True))
    cells = [workload.name, workload.support, f"{workload.lines:,}", f"{itemsets:,}", f"{ours:.1f}", f"{mllib:.1f}"]
    return f"| {' | '.join(cells)} | {mllib / ours:.2f}× |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=DEFAULT, metavar="WORKLOAD", help=", ".join(NAMED))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", choices=MINERS, help="Run one miner once, into --folder, and print its seconds.")
    parser.add_argument("--folder", type=Path)
    given = parser.parse_args()
    if given.only:
        print(run_here(given.only, NAMED[given.workloads[0]], given.folder))
        return
    print("| Workload | Support | Lines | Itemsets | basketsql, s | MLlib, s | Speed-up |\n" + "|---" * 7 + "|")
    for name in given.workloads:
        print(compare(NAMED[name], given.repeats), flush=True)


if __name__ == "__main__":
    main()
