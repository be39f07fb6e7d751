"""Publishing among a database's other users: their readers, their keys and their replication."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import basketsql
from basketsql.publishing.targets import postgres

UNIQUE = {"rules": "rule_id", "shortlist": "rule_id", "bundles": "bundle", "items": "item"}
KEYS = [
    ("rule_items", "rule_id", "rules"),
    ("rule_items", "item", "items"),
    ("shortlist", "rule_id", "rules"),
    ("shortlist", "bundle", "bundles"),
    ("bundle_items", "bundle", "bundles"),
    ("bundle_items", "item", "items"),
    ("recommendations", "item", "items"),
    ("recommendations", "suggestion", "items"),
]
CIRCLE = [*KEYS, ("bundles", "rule_id", "shortlist")]


@pytest.fixture(scope="module")
def tea():
    return basketsql.mine([["tea", "jam"]] * 6)


@pytest.mark.parametrize("action", ["NO ACTION", "RESTRICT", "CASCADE"])
@pytest.mark.parametrize("keys", [KEYS, CIRCLE], ids=["tree", "circle"])
def test_foreign_keys_between_our_tables(warehouse, shop, tea, keys, action):
    counts = shop.publish(warehouse.to, schema="bi")
    for table, column in UNIQUE.items():
        warehouse(f"ALTER TABLE bi.{table} ADD PRIMARY KEY ({column})")
    for table, column, parent in keys:
        warehouse(f"ALTER TABLE bi.{table} ADD FOREIGN KEY ({column}) REFERENCES bi.{parent} ON DELETE {action}")
    if keys == KEYS:
        warehouse(f"REVOKE TEMPORARY ON DATABASE {warehouse.name} FROM PUBLIC, analyst")
    tea.publish(warehouse.to, schema="bi")
    assert warehouse("SELECT item FROM bi.items ORDER BY item") == [("jam",), ("tea",)]
    assert shop.publish(warehouse.to, schema="bi") == counts
    assert counts == {name: warehouse(f"SELECT count(*) FROM bi.{name}")[0][0] for name in counts}


def test_a_foreign_key_gets_one_index(warehouse, tea):
    indexes = "SELECT split_part(indexdef, 'USING ', 2) FROM pg_indexes WHERE tablename = 'rule_items'"
    tea.publish(warehouse.to, schema="bi")
    warehouse("ALTER TABLE bi.rules ADD PRIMARY KEY (rule_id)")
    warehouse("ALTER TABLE bi.rule_items ADD FOREIGN KEY (rule_id) REFERENCES bi.rules")
    with warehouse.server.connected(warehouse.name) as admin:
        admin.execute("ALTER TABLE bi.rule_items OWNER TO postgres; GRANT ALL ON bi.rule_items TO analyst")
        with pytest.warns(UserWarning, match=r'can run: CREATE INDEX ON "bi"."rule_items" \(rule_id\)'):
            assert tea.publish(warehouse.to, schema="bi")["rule_items"] == 4
        admin.execute("ALTER TABLE bi.rule_items OWNER TO analyst")
    for _ in range(2):
        tea.publish(warehouse.to, schema="bi")
        assert warehouse(indexes) == [("btree (rule_id)",)]


def test_a_deferrable_key_from_a_users_table(warehouse, tea):
    tea.publish(warehouse.to, schema="bi")
    warehouse("ALTER TABLE bi.items ADD PRIMARY KEY (item)")
    warehouse("CREATE TABLE bi.stock (item text REFERENCES bi.items DEFERRABLE); INSERT INTO bi.stock VALUES ('tea')")
    tea.publish(warehouse.to, schema="bi")
    assert warehouse("SELECT item, support_count FROM bi.stock JOIN bi.items USING (item)") == [("tea", 6)]


@pytest.mark.parametrize("action", ["CASCADE", "SET NULL"])
def test_a_key_that_would_empty_a_users_table_is_refused(warehouse, tea, action):
    tea.publish(warehouse.to, schema="bi")
    warehouse("ALTER TABLE bi.items ADD PRIMARY KEY (item)")
    warehouse(f"CREATE TABLE bi.stock (item text REFERENCES bi.items ON DELETE {action})")
    warehouse("INSERT INTO bi.stock VALUES ('tea')")
    with pytest.raises(basketsql.OutputError, match=r"would delete or change those of bi\.stock"):
        tea.publish(warehouse.to, schema="bi")
    assert warehouse("SELECT item FROM bi.stock") == [("tea",)]


def test_a_publication_of_all_tables(warehouse, shop, tea):
    shop.publish(warehouse.to, schema="bi")
    warehouse("ALTER TABLE bi.items ADD PRIMARY KEY (item), REPLICA IDENTITY DEFAULT")
    warehouse("ALTER TABLE bi.run DROP COLUMN baskets")
    with warehouse.server.connected(warehouse.name) as admin:
        admin.execute("CREATE PUBLICATION everything FOR ALL TABLES")
    notes = []
    tea.publish(warehouse.to, schema="bi", on_note=notes.append)
    assert warehouse("SELECT baskets FROM bi.run") == [(6,)]
    assert [note.partition(". ")[0] for note in notes] == ["bi.run has gained baskets"]
    assert warehouse("SELECT relreplident FROM pg_class WHERE oid = 'bi.items'::regclass") == [("d",)]


def test_a_replica_identity_that_only_the_owner_can_set(warehouse, shop, tea):
    shop.publish(warehouse.to, schema="bi")
    with warehouse.server.connected(warehouse.name) as admin:
        admin.execute("ALTER TABLE bi.run REPLICA IDENTITY DEFAULT, OWNER TO postgres; GRANT ALL ON bi.run TO analyst")
        admin.execute("CREATE PUBLICATION everything FOR ALL TABLES")
        with pytest.raises(basketsql.OutputError, match=r"bi\.run is replicated") as refused:
            tea.publish(warehouse.to, schema="bi")
        admin.execute(str(refused.value).partition("Its owner can run: ")[2])
    tea.publish(warehouse.to, schema="bi")
    assert warehouse("SELECT baskets FROM bi.run") == [(6,)]


def test_a_long_reader_holds_up_a_new_column_but_no_rows(warehouse, shop, tea, monkeypatch):
    monkeypatch.setattr(postgres, "WAIT_TO_ALTER", "100ms")
    shop.publish(warehouse.to, schema="bi")
    warehouse("ALTER TABLE bi.run DROP COLUMN min_count; ALTER TABLE bi.items DROP COLUMN support")
    notes = []
    with warehouse.connected() as reader, reader.transaction():
        reader.execute("SELECT FROM bi.run, bi.rules")
        tea.publish(warehouse.to, schema="bi", on_note=notes.append)
    (note,) = notes
    assert note.startswith("bi.run was published without min_count. The table was in use")
    assert warehouse("SELECT baskets, support FROM bi.run, bi.items WHERE item = 'tea'") == [(6, 1.0)]
    tea.publish(warehouse.to, schema="bi")
    assert warehouse("SELECT min_count FROM bi.run") == [(tea.run.min_count,)]


def test_readers_do_not_wait_for_the_rows_after_a_column_is_added(warehouse, shop, tea):
    shop.publish(warehouse.to, schema="bi")
    warehouse("ALTER TABLE bi.run DROP COLUMN min_count")
    with ThreadPoolExecutor() as pool, warehouse.connected() as other, other.transaction():
        other.execute("LOCK bi.items IN SHARE MODE")
        job, deadline = pool.submit(tea.publish, warehouse.to, schema="bi"), time.monotonic() + 60
        while not warehouse("SELECT 1 FROM pg_locks WHERE NOT granted"):
            assert time.monotonic() < deadline and not job.done()
        other.execute("SET LOCAL lock_timeout = '1s'")
        assert other.execute("SELECT baskets, min_count FROM bi.run").fetchall() == [(shop.run.baskets, None)]
    assert job.result()["items"] == 2


@pytest.mark.parametrize(
    "lock", ["SELECT FROM bi.run FOR UPDATE", "SELECT pg_advisory_xact_lock(hashtext('basketsql'), hashtext('bi'))"]
)
@pytest.mark.parametrize("own_limit", [False, True])
def test_a_lock_that_is_never_freed_ends_the_job(warehouse, tea, monkeypatch, lock, own_limit):
    tea.publish(warehouse.to, schema="bi")
    before = warehouse("SELECT published_at FROM bi.run")
    if own_limit:
        monkeypatch.setenv("PGOPTIONS", "-c lock_timeout=100ms")
    else:
        monkeypatch.setattr(postgres, "WAIT_TO_WRITE", "100ms")
    with warehouse.connected() as other, other.transaction():
        other.execute(lock)
        with pytest.raises(basketsql.OutputError, match="kept the tables in bi locked"):
            tea.publish(warehouse.to, schema="bi")
    assert warehouse("SELECT published_at FROM bi.run") == before


def test_the_item_that_holds_a_nul_is_named(warehouse, tea):
    tea.publish(warehouse.to, schema="bi")
    baskets = [["mi\0lk", "jam"]] * 6 + [["jam", "ra\0re"]]
    with pytest.raises(basketsql.OutputError, match=r"NUL.* of 'mi\\x00lk'\. "):
        basketsql.mine(baskets, min_count=5).publish(warehouse.to, schema="bi")
    assert warehouse("SELECT item FROM bi.items ORDER BY item") == [("jam",), ("tea",)]


def test_an_address_that_ends_in_a_slash_is_no_folder(run, warehouse, fixtures):
    run("mine", fixtures / "market.csv")
    done = run("publish", "market.rules.duckdb", "--to", f"{warehouse.to}?application_name=jobs/")
    assert "Published basketsql.run: 1 row" in done.stderr and warehouse.server.password not in done.stderr
