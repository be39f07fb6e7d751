-- What sells more in one store sells less in each of the others, since that store is among their rest. Such a mirror
-- is no second finding. `found` has a row per group and pair or item that differs: id, number, is_up and evidence.
-- noqa: disable=AM04,RF02

-- name: outliers
-- For each id that differs both ways, the groups that stand out: those of the way that has more evidence in all.
-- Two groups tie, and then it is the one that has more.
WITH ways AS (
    SELECT
        found.id,
        sum(found.evidence) FILTER (WHERE found.is_up) AS up,
        sum(found.evidence) FILTER (WHERE NOT found.is_up) AS down
    FROM $found AS found
    GROUP BY found.id
)

SELECT found.id, found.number FROM $found AS found
INNER JOIN ways ON ways.id = found.id AND found.is_up = (ways.up >= 0.999 * ways.down);

-- name: mirrors
-- One row per difference the other way that is gone once those groups are left out of the rest.
SELECT found.id, found.number FROM $found AS found
SEMI JOIN $outliers AS contested ON contested.id = found.id
ANTI JOIN $outliers AS outliers ON outliers.id = found.id AND outliers.number = found.number
ANTI JOIN $found_again AS again ON again.id = found.id AND again.number = found.number AND again.is_up = found.is_up;
