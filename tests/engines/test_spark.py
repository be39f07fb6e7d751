import signal
import subprocess
import sys
import threading
import time
from fractions import Fraction
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import basketsql
import oracle
from basketsql.errors import InputError, UsageError

BASKETS = ["abc", "acd", "bcd", "ade", "bce"]
CASES = Path(__file__).parents[2] / "fixtures/cases"


def test_itemsets_and_rules_equal_mllibs(spark, groceries):
    from pyspark.ml.fpm import FPGrowth

    frame = spark.createDataFrame(pa.table({"items": groceries}))
    model = FPGrowth(minSupport=0.002, minConfidence=0.5).fit(frame)
    result = basketsql.mine(frame, min_support=0.002, min_confidence=0.5, max_consequent=1)
    assert oracle.stored_itemsets(result) == {tuple(sorted(items)): n for items, n in model.freqItemsets.collect()}
    theirs = {
        (tuple(sorted(r.antecedent)), *r.consequent): (r.confidence, r.lift) for r in model.associationRules.collect()
    }
    ours = result.sql("SELECT antecedent, consequent, confidence, lift FROM rules").fetchall()
    assert len(ours) == len(theirs) > 1000
    for antecedent, consequent, *measures in ours:
        assert measures == pytest.approx(theirs[tuple(antecedent), *consequent])


def test_the_session_is_left_as_it_was(spark, long, tmp_path):
    frame = spark.createDataFrame(pa.table(long(BASKETS))).cache()
    before = (spark.conf.getAll, spark.catalog.listTables())
    assert basketsql.mine(frame, min_count=2, scratch=f"file:{tmp_path}").run.itemsets == 9
    with pytest.raises(InputError, match="`where` failed on Spark"):
        basketsql.mine(frame, where="CAST(item AS INT) > 0", scratch=tmp_path)
    assert (spark.conf.getAll, spark.catalog.listTables()) == before
    assert frame.storageLevel.useMemory
    assert list(tmp_path.iterdir()) == []


def test_ctrl_c_cancels_the_job(spark, tmp_path):
    tracker = spark.sparkContext.statusTracker()

    def running_tasks():
        return any(tracker.getStageInfo(stage).numActiveTasks for stage in tracker.getActiveStageIds())

    def interrupt():
        deadline = time.monotonic() + 60
        while not running_tasks() and time.monotonic() < deadline:
            time.sleep(0.1)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    endless = spark.range(10**15).where("hash(id) = hash(id + 1) AND id > 1e14 * rand() + 1e14")
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        basketsql.mine(endless.selectExpr("id AS basket", "id AS item"), scratch=tmp_path)
    assert spark.range(3).count() == 3
    assert tracker.getActiveJobsIds() == []
    assert list(tmp_path.iterdir()) == []


def test_a_catalog_table_and_a_query(spark, long):
    spark.createDataFrame(pa.table(long(BASKETS))).write.saveAsTable("till_lines")
    result = basketsql.mine(engine="spark", table="default.`till_lines`", min_count=2)
    assert oracle.stored_rules(result) == oracle.rules(BASKETS, 2, Fraction(1, 10))
    query = 'SELECT collect_list(item) AS items FROM till_lines WHERE item <> "e" GROUP BY basket -- no e'
    assert basketsql.mine(engine="spark", query=query, min_count=2, max_size=1).run.itemsets == 4
    with pytest.raises(InputError, match=r"`table` failed: .*cannot be found"):
        basketsql.mine(engine="spark", table="absent")


@pytest.mark.parametrize("kind", ["parquet", "csv"])
def test_folders_name_a_column(spark, long, kind, tmp_path):
    for store, baskets in (("north [1]", BASKETS[:2]), ("south 5%", BASKETS[2:]), ("west", ["xy"] * 2)):
        file = tmp_path / f"sales/store={store}/part.{kind}"
        file.parent.mkdir(parents=True)
        lines = pa.table(long(baskets))
        pq.write_table(lines, file) if kind == "parquet" else lines.to_pandas().to_csv(file, index=False)
    result = basketsql.mine("sales", engine="spark", basket=["store", "basket"], where="store <> 'west'", min_count=2)
    assert oracle.stored_itemsets(result) == oracle.itemsets(BASKETS, 2)


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("{}")


def test_parquet_at_a_url(spark, long, tmp_path):
    touch(tmp_path / "lines", "_started_1", "_committed_1")
    Path("a #5%20 [1]").mkdir()
    pq.write_table(pa.table(long(BASKETS)), "lines/part-0-tid-1-a.parquet")
    result = basketsql.mine(f"file:{tmp_path}/lines", engine="spark", min_count=2, scratch="a #5%20 [1]")
    assert oracle.stored_itemsets(result) == oracle.itemsets(BASKETS, 2)


@pytest.mark.parametrize(
    ("markers", "inside", "message"),
    [
        (["_delta_log/0.json"], "", "sales 5%20# is a table of Delta"),
        (["_delta_log/0.json"], "/day=1", "is a table of Delta"),
        ([".hoodie/hoodie.properties"], "/*/*.parquet", "is a table of Hudi"),
        (["metadata/v1.metadata.json"], "", "is a table of Iceberg"),
        (["day=1/_started_1", "day=1/_committed_1", "day=1/_started_2"], "", "day=1 holds .* never committed"),
    ],
)
def test_a_url_with_rows_that_are_not_the_tables_is_refused(spark, tmp_path, markers, inside, message):
    folder = tmp_path / "sales 5%20#"
    touch(folder, "day=1/part-0-tid-1-a.parquet", "day=1/part-0-tid-2-a.parquet", *markers)
    with pytest.raises(InputError, match=f"{message}.*`table`"):
        basketsql.mine(f"file://{folder}{inside}", engine="spark")


@pytest.mark.parametrize(
    "name",
    [
        "codes.csv",
        "excel_europe.csv",
        "excel_unicode.txt",
        "hash_keys.csv",
        "missing_values.csv",
        "mixed_line_ends.csv",
        "null_words.csv",
        "punctuation.csv",
        "sales[1].csv",
        "title_rows.csv",
        "typed_by_hand.csv",
    ],
)
def test_text_files_read_as_on_duckdb(spark, name):
    def read(engine):
        result = basketsql.mine(CASES / name, engine=engine, min_count=1, max_size=2)
        return oracle.stored_itemsets(result), result.run.baskets, result.run.lines_read, result.run.dropped

    assert read("spark") == read("duckdb")


@pytest.mark.parametrize(
    ("case", "baskets"),
    [
        ("edited", [["tea", "bun"], ["tea", "bun"], ["egg"]]),
        ("window_and_refund", [["tea"], *[["tea", "jam"]] * 3]),
        ("respelled", [["105", "104"]] * 3),
    ],
)
def test_exports_that_overlap(spark, case, baskets):
    result = basketsql.mine(CASES / "nights" / case, engine="spark", min_count=1)
    assert oracle.stored_itemsets(result) == oracle.itemsets(baskets, 1)


def test_a_malformed_line_is_named(spark):
    with pytest.raises(InputError, match=r"stray_comma\.csv, line \d+"):
        basketsql.mine(CASES / "stray_comma.csv", engine="spark")


def test_a_basket_on_each_line_of_text_is_refused(spark):
    with pytest.raises(UsageError, match="engine='spark' can't read one_per_line"):
        basketsql.mine(CASES / "one_per_line.csv", engine="spark")


@pytest.mark.parametrize("plan", ["lists", "bitmaps"])
def test_no_statement_gathers_the_baskets_in_one_partition(spark, plan):
    from basketsql.engines.spark.classic import Classic as Spark

    plans, create = [], Spark.create

    def explained(self, table, query):
        plans.append(spark.sql(f"EXPLAIN {query}").first()[0])
        return create(self, table, query)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Spark, "create", explained)
        basketsql.mine(spark.createDataFrame(pa.table({"items": [list("abc")] * 2})), min_count=1, plan=plan)
    assert len(plans) >= 5
    assert [plan for plan in plans if "SinglePartition" in plan or "Cartesian" in plan] == []


@pytest.mark.parametrize("key", ["UUID", "BLOB"])
def test_keys_of_bytes_and_times_in_nanoseconds(spark, long, key):
    start = "00000000-0000-0000-0000-00000000000" if key == "UUID" else r"\x00\x0"
    lines = pa.table(long(BASKETS))
    columns = f"('{start}' || basket)::{key} AS basket, item, ('2026-01-01 10:0' || basket)::TIMESTAMP_NS AS sold"
    duckdb.from_arrow(lines).select(columns).write_parquet("lines.parquet")
    for engine in ("duckdb", "spark"):
        result = basketsql.mine(
            "lines.parquet",
            engine=engine,
            where="sold < '2026-01-01 10:04'",
            min_count=2,
            max_size=2,
            no_shortlist=True,
        )
        assert oracle.stored_itemsets(result) == oracle.itemsets(BASKETS[:4], 2, 2)


def test_spark_connect(connect_url, data, tmp_path):
    touch(tmp_path, "delta/_delta_log/0.json", "delta/a.parquet", "half/_started_2", "half/part-0-tid-2-a.parquet")
    script = """
import sys, basketsql, pyarrow
from pyspark.sql import SparkSession

session = SparkSession.builder.remote(sys.argv[1]).config("spark.sql.shuffle.partitions", 2).getOrCreate()
lines = [(n, item.strip()) for n, line in enumerate(open(sys.argv[2])) for item in line.split(",")]
frame = session.createDataFrame(pyarrow.table(list(zip(*lines)), names=["basket", "item"])).cache()
before = session.conf.getAll, session.catalog.listTables()
basketsql.mine(frame, min_support=0.001, where="basket / 2 >= 0", output="connect.duckdb").close()
assert (session.conf.getAll, session.catalog.listTables()) == before and frame.storageLevel.useMemory
for source in sys.argv[2:]:
    try:
        basketsql.mine(source, engine="spark")
    except (basketsql.UsageError, basketsql.InputError) as error:
        print(error)
"""
    groceries = data / "real/groceries.csv"
    sources = [groceries, f"file://{tmp_path}/delta", f"file://{tmp_path}/half"]
    done = subprocess.run([sys.executable, "-c", script, connect_url, *sources], capture_output=True, text=True)
    for refusal in ("does not see this machine's files", "is a table of Delta", "never committed"):
        assert refusal in done.stdout, done.stderr
    shortlist = "SELECT antecedent, consequent, support_count, round(adjusted_lift, 6) FROM shortlist ORDER BY rank"
    with basketsql.open("connect.duckdb") as result:
        assert (result.run.itemsets, result.run.engine) == (13492, "spark")
        assert (
            result.sql(shortlist).fetchall()
            == basketsql.mine(groceries, min_support=0.001).sql(shortlist).fetchall()
            != []
        )
