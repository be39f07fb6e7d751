-- One row: how many of the first parents could give the candidates wanted, and what listing theirs takes.
WITH running AS (
    SELECT parents.candidates, parents.cost, sum(parents.candidates) OVER (ORDER BY parents.place) AS so_far
    FROM $parents AS parents
)

SELECT
    count(*) AS parents,
    coalesce(sum(running.candidates), 0) AS candidates,
    coalesce(sum(running.cost), 0) AS cost
FROM running
WHERE coalesce(running.so_far - running.candidates < $wanted, TRUE)
