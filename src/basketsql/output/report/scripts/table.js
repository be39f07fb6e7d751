// The table of rules: its filters, order, pages and download. It announces each new set of rows to the charts.

const PAGE_ROWS = matchMedia("(max-width: 640px)").matches ? 10 : 20;
const SIDES = ["antecedent", "consequent"];
const CELLS = {
  antecedent: itemSet,
  consequent: itemSet,
  support_count: (count) => number(count),
  support: percent,
  confidence: percent,
  lift: times,
  lift_low: times,
  value: (value) => (typeof value === "number" ? number(value, 2) : ""),
  shortlist: (kept) => (kept ? "Yes" : ""),
};

const table = {
  rows: rules,
  page: 0,
  column: rules[0]?.shortlist ? "shortlist" : "lift",
  descending: true,
  /** Set by a click on a chart or in the search: {label, holds}. */
  pick: null,
};

const headings = () => [...document.querySelectorAll("#table th")];

function startTable() {
  const form = byId("filters");
  form.oninput = refreshTable;
  form.onsubmit = (event) => event.preventDefault();
  for (const heading of headings()) heading.firstChild.onclick = () => sortBy(heading.dataset.column);
  byId("previous").onclick = () => showPage(table.page - 1);
  byId("next").onclick = () => showPage(table.page + 1);
  byId("download").onclick = download;
  byId("clear").onclick = () => {
    pickRules();
    goToTable();
  };
  refreshTable();
}

/** Show just the rules that `holds` accepts, or all of them. */
function pickRules(label, holds) {
  byId("filters").reset();
  for (const note of document.querySelectorAll(".picked")) note.replaceChildren();
  table.pick = holds ? { label, holds } : null;
  refreshTable();
}

function goToTable() {
  byId("rules").scrollIntoView();
  byId("rules").focus({ preventScroll: true });
}

function sortBy(column) {
  table.descending = column === table.column ? !table.descending : !SIDES.includes(column);
  table.column = column;
  refreshTable();
}

function refreshTable() {
  const tests = activeFilters();
  table.rows = rules.filter((rule) => tests.every((passes) => passes(rule))).sort(comparison());
  const all = counted(rules.length, "rule");
  const picked = table.pick ? `: ${table.pick.label}` : "";
  byId("matches").textContent = tests.length ? `${number(table.rows.length)} of ${all}${picked}` : all;
  byId("clear").hidden = !tests.length;
  for (const heading of headings()) {
    if (heading.dataset.column !== table.column) heading.removeAttribute("aria-sort");
    else heading.setAttribute("aria-sort", table.descending ? "descending" : "ascending");
  }
  showPage(0);
  document.dispatchEvent(new Event("rows"));
}

function activeFilters() {
  const { words, baskets, confidence, lift, shortlist } = byId("filters").elements;
  // 7 of 100 must pass 7%, though 7 / 100 * 100 is not 7 in floating point.
  const atLeast = (input, measure) => input.value && ((rule) => measure(rule) >= input.valueAsNumber * (1 - 1e-14));
  return [
    table.pick?.holds,
    ...wordsOf(words.value).map((word) => (rule) => rule.items.some((item) => item.key.includes(word))),
    atLeast(baskets, (rule) => rule.support_count),
    atLeast(confidence, (rule) => 100 * rule.confidence),
    atLeast(lift, (rule) => rule.lift),
    shortlist.checked && ((rule) => rule.shortlist),
  ].filter(Boolean);
}

function comparison() {
  const { column, descending } = table;
  const sign = descending ? -1 : 1;
  if (!SIDES.includes(column)) return (a, b) => sign * (a[column] - b[column]);
  const { compare } = new Intl.Collator("en", { numeric: true, ignorePunctuation: true });
  return (a, b) => sign * compare(itemSet(a[column]), itemSet(b[column]));
}

function showPage(wanted) {
  const last = Math.max(0, Math.ceil(table.rows.length / PAGE_ROWS) - 1);
  table.page = Math.max(0, Math.min(wanted, last));
  const start = table.page * PAGE_ROWS;
  const shown = table.rows.slice(start, start + PAGE_ROWS);
  byId("table").tBodies[0].replaceChildren(...shown.map(tableRow));
  byId("page").textContent = shown.length
    ? `${number(start + 1)}–${number(start + shown.length)} of ${number(table.rows.length)}`
    : "No rule passes these filters.";
  // A button that is really disabled would drop the keyboard's focus.
  byId("previous").setAttribute("aria-disabled", table.page === 0);
  byId("next").setAttribute("aria-disabled", table.page === last);
}

function tableRow(rule) {
  const cells = headings().map((heading) => {
    const { column } = heading.dataset;
    const cell = element("td", {}, CELLS[column](rule[column]));
    Object.assign(cell.dataset, { column, label: heading.firstChild.firstChild.textContent });
    return cell;
  });
  return element("tr", { title: sentence(rule) }, ...cells);
}

/** Every row that passes the filters, in the table's order, written as `basketsql rules -o` writes CSV. */
function download() {
  const columns = data.columns.filter((column) => column !== "stands_up");
  const field = (rule, column) => (SIDES.includes(column) ? csvText(itemSet(rule[column])) : (rule[column] ?? ""));
  const lines = [columns, ...table.rows.map((rule) => columns.map((column) => field(rule, column)))];
  const text = lines.map((fields) => `${fields.join(",")}\n`).join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv;charset=utf-8" }));
  element("a", { href, download: "rules.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function csvText(text) {
  const safe = /^(\s*[-=+@]|[\t\r])/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
