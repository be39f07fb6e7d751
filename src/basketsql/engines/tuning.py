"""Ways to set DuckDB up for some statements, each with what undoes it. None changes an answer."""

Tuning = tuple[str, str]

# DuckDB can't estimate what an unnest or a join on itemsets yields, and may build its hash table on the
# larger side. So the files are written with the large table first, and run in that order.
AS_WRITTEN = ("SET disabled_optimizers = 'join_order,build_side_probe_side'", "RESET disabled_optimizers")

# Rules and subsets can each be the larger, and their sizes are known.
EITHER_SIDE = ("SET disabled_optimizers = 'join_order'", "RESET disabled_optimizers")

# DuckDB gives a core 122,880 rows at a time, but one basket can yield thousands of pairs, so a table of a
# few such parts leaves cores idle. This hands out 2,048 rows at a time, which costs a little on large tables.
SMALL_PARTS = ("PRAGMA verify_parallelism", "PRAGMA disable_verify_parallelism")
FEW_BASKETS = 1_000_000
MANY_ITEMSETS = 20_000

# DuckDB counts in an array where it knows that the keys have no more bits than this.
ARRAY_BITS = 22
LARGE_ARRAYS = (f"SET perfect_ht_threshold = {ARRAY_BITS}", "RESET perfect_ht_threshold")

# A result is built in a scratch folder and renamed when it is whole, so it needs no log to recover from.
# Smaller groups of rows let the cores share the compressing of its tables.
BUILDING = "RECOVERY_MODE no_wal_writes, ROW_GROUP_SIZE 32768"
