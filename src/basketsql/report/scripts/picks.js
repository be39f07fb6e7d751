// What a click on a picture or in the search narrows the table to. A pick is plain data, so that it can be kept in
// the history: its `kind`, the position `at` of its item or rule, and the `chart` or the `side` that it came from.

const atSameDot = (a, b) => a.support === b.support && a.confidence === b.confidence;

/** Each gives a `label`, what it `holds`, a `text` for under its chart, and perhaps rules that come `first`. */
const PICKS = {
  item: ({ at }) => ({
    label: `with ${items[at].shown}`,
    holds: (rule) => rule.items.includes(items[at]),
    text: `${items[at].shown} ${howCommon(items[at])}`,
  }),
  rule: ({ at }) => ({ label: "chosen in the network", holds: (rule) => rule === rules[at], text: sentence(rules[at]) }),
  dot: ({ at }) => ({
    label: "at the chosen dot",
    holds: (rule) => atSameDot(rule, rules[at]),
    text: sentence(rules[at]),
  }),
  answer: ({ at, side }) => ({
    label: `with ${items[at].shown} under “${side === "antecedent" ? "If" : "Then"}”`,
    holds: (rule) => rule[side].includes(items[at]),
    first: pairsOf(items[at], side).map(({ rule }) => rule),
  }),
};

const picked = () => table.pick && PICKS[table.pick.kind](table.pick);

/** Show just the rules of a pick, or all of them. Typed filters stay. */
function pickRules(pick = null) {
  table.pick = pick;
  if (pick?.kind !== "answer") table.column ??= FIRST_ORDER;
  refreshTable();
}

/** Say under the chart what was picked there, since the table may be out of sight. */
function tellPick() {
  for (const note of document.querySelectorAll(".picked")) note.replaceChildren();
  if (!table.pick?.chart) return;
  const link = linkButton(`See ${counted(table.rows.length, "rule")} in the table`, () => step(goToTable));
  const [filters, none] =
    activeFilters().length > 1
      ? [" Your filters there still apply.", "No such rule passes the table’s filters."]
      : ["", "No rule on this page has it."];
  const found = table.rows.length ? [link, `.${filters}`] : [none];
  byId(table.pick.chart).nextElementSibling.replaceChildren(...found, ` ${picked().text}`);
}

const pickFrom = (chart, kind, at) => step(() => pickRules({ chart: chart.id, kind, at }));
