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
  lift_low: (lift) => (lift === undefined ? "" : times(lift)),
  value: (value) => (typeof value === "number" ? number(value, 2) : ""),
  shortlist: (kept) => (kept ? "Yes" : ""),
};

const FIRST_ORDER = rules[0]?.shortlist ? "shortlist" : "lift";

const table = {
  rows: rules,
  page: 0,
  /** Null for the order of the search's answer: its pairs as they were shown, and then the shortest rules. */
  column: FIRST_ORDER,
  descending: true,
  /** See picks.js. */
  pick: null,
};

/** A page that lacks some rules holds only the top of each order. */
const isWhole = rules.length === data.ruleCount;

const headings = () => [...document.querySelectorAll("#table th")];

function startTable() {
  const form = byId("filters");
  form.oninput = refreshTable;
  form.onsubmit = (event) => event.preventDefault();
  for (const button of document.querySelectorAll("#table th button")) {
    button.onclick = () => sortBy(button.parentNode.dataset.column);
  }
  byId("previous").onclick = () => turnPage(-1);
  byId("next").onclick = () => turnPage(1);
  byId("download").onclick = download;
  byId("clear").onclick = () =>
    step(() => {
      form.reset();
      pickRules();
      goToTable();
    });
  refreshTable();
}

function goToTable() {
  byId("rules").scrollIntoView();
  byId("rules").focus({ preventScroll: true });
}

function sortBy(column) {
  table.descending = column === table.column && isWhole ? !table.descending : !SIDES.includes(column);
  table.column = column;
  refreshTable();
}

function refreshTable() {
  const tests = activeFilters();
  const known = new Set([...(picked()?.first ?? []), ...rules]);
  table.rows = [...known].filter((rule) => tests.every(({ holds }) => holds(rule))).sort(comparison());
  const all = counted(rules.length, "rule");
  const further = table.rows.filter((rule) => rule.isCounted).length;
  const more = further ? `, and ${counted(further, "more pair")} from the search` : "";
  const labels = tests.map(({ label }) => label).join("; ");
  byId("matches").textContent = tests.length ? `${number(table.rows.length - further)} of ${all}${more}: ${labels}` : all;
  byId("clear").hidden = !tests.length;
  for (const heading of headings()) {
    if (heading.dataset.column !== table.column) heading.removeAttribute("aria-sort");
    else heading.setAttribute("aria-sort", table.descending ? "descending" : "ascending");
  }
  showPage(0);
  tellPick();
  document.dispatchEvent(new Event("rows"));
}

/** Each has a `label` that says it in words, for the screen and for print. */
function activeFilters() {
  const { words, baskets, confidence, lift, worth, shortlist } = byId("filters").elements;
  const wanted = wordsOf(words.value);
  const atLeast = ({ value }, label, measure) => {
    if (!value.trim()) return null;
    const least = typedNumber(value);
    if (Number.isNaN(least)) return { label: `“${isolated(value)}” is not a number`, holds: () => false };
    // 7 of 100 must pass 7%, though 7 / 100 * 100 is not 7 in floating point.
    return { label: label.replace("#", least), holds: (rule) => measure(rule) >= least - Math.abs(least) * 1e-14 };
  };
  return [
    picked(),
    wanted.length && {
      label: `an item’s name has “${isolated(words.value.trim())}”`,
      holds: (rule) => rule.items.some((item) => wanted.every((word) => item.key.includes(word))),
    },
    atLeast(baskets, "# baskets or more", (rule) => rule.support_count),
    atLeast(confidence, "confidence #% or more", (rule) => 100 * rule.confidence),
    atLeast(lift, "lift # or more", (rule) => rule.lift),
    atLeast(worth, "value # or more", (rule) => rule.value),
    shortlist.checked && { label: "shortlist only", holds: (rule) => rule.shortlist },
  ].filter(Boolean);
}

/** Commas part thousands where they could, as on this page. Otherwise a comma is the decimal mark. */
function typedNumber(text) {
  const digits = text.replace(/[\s%×x]/g, "");
  if (/^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits)) return Number(digits.replaceAll(",", ""));
  return Number(digits.replace(/\.(?=.*,)/g, "").replace(",", "."));
}

function comparison() {
  const { column, descending } = table;
  if (!column) return (a, b) => a.items.length - b.items.length;
  const sign = descending ? -1 : 1;
  if (!SIDES.includes(column)) return (a, b) => sign * ((a[column] ?? -Infinity) - (b[column] ?? -Infinity));
  const { compare } = new Intl.Collator("en", { numeric: true, ignorePunctuation: true });
  return (a, b) => sign * compare(itemSet(a[column]), itemSet(b[column]));
}

function turnPage(pages) {
  showPage(table.page + pages);
  if (byId("toolbar").getBoundingClientRect().top < 60) byId("toolbar").scrollIntoView();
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
  const { columns } = data;
  const quoted = ({ name }) => (/[,"]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name);
  const field = (rule, column) =>
    SIDES.includes(column) ? csvText(rule[column].map(quoted).join(", ")) : (rule[column] ?? "");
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
