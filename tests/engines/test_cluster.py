"""The command line starts its own Spark from Spark's usual configuration, here with executors in processes apart."""

import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pyspark

import basketsql

SETTINGS = """
spark.master local-cluster[2,1,1024]
spark.driver.memory 900m
spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
spark.executor.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
spark.ui.enabled false
spark.eventLog.enabled true
spark.eventLog.compress false
spark.eventLog.dir file:{events}
"""


def test_groceries_with_separate_executors(java, groceries, long, tmp_path):
    home, events, scratch = (tmp_path / name for name in ("home", "events", "shared [scratch] 100%"))
    for folder in (home / "conf", events, scratch):
        folder.mkdir(parents=True)
    for name in ("bin", "jars"):  # The workers write into Spark's home.
        (home / name).symlink_to(Path(pyspark.__file__).with_name(name))
    (home / "conf/spark-defaults.conf").write_text(SETTINGS.format(events=events))
    pq.write_table(pa.table(long(groceries)), "groceries.parquet", row_group_size=5000)

    options = ["--engine", "spark", "--scratch", scratch, "--min-support", "0.001", "--min-confidence", "0.5"]
    command = [sys.executable, "-m", "basketsql", "mine", "groceries.parquet", *options]
    variables = {**os.environ, "SPARK_HOME": str(home), "SPARK_SCALA_VERSION": "2.13"}
    done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=300)

    assert done.returncode == 0, done.stderr
    assert "Warning:" not in done.stderr
    with basketsql.open("groceries.rules.duckdb") as result:
        run = result.run
        assert (run.engine, run.baskets, run.itemsets, run.rules) == ("spark", 9835, 13492, 5829)
    logged = [line for file in events.rglob("events*") for line in file.read_text().splitlines()]
    for executor in "01":
        assert any("SparkListenerTaskEnd" in line and f'"Executor ID":"{executor}"' in line for line in logged)
    assert list(scratch.iterdir()) == []
