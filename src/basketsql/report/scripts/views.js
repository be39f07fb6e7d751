// Keeps what the reader has chosen in the browser's history, so that Back undoes a step and stays on the page.

function currentView() {
  const { pick, column, descending, page } = table;
  const filters = Object.fromEntries(new FormData(byId("filters")));
  return { item: items.indexOf(search.item), typed: byId("item-search").value, pick, column, descending, page, filters };
}

const remember = () => history.replaceState(currentView(), "");

/** Make a change that Back will undo. */
function step(change) {
  remember();
  history.pushState(null, "");
  change();
  remember();
}

function restore({ item, typed, pick, column, descending, page, filters }) {
  if (item < 0) noAnswerFor(typed);
  else answerFor(items[item]);
  byId("item-search").value = typed;
  for (const field of byId("filters").elements) {
    if (field.type === "checkbox") field.checked = field.name in filters;
    else field.value = filters[field.name];
  }
  Object.assign(table, { column, descending });
  pickRules(pick);
  showPage(page);
}

function startViews() {
  let waiting;
  for (const kind of ["input", "click", "keydown"]) {
    // Browsers limit how often the history may be written.
    document.addEventListener(kind, () => {
      clearTimeout(waiting);
      waiting = setTimeout(remember, 150);
    });
  }
  document.querySelector("nav").addEventListener("click", remember);
  addEventListener("popstate", ({ state }) => state && restore(state));
  // On a return from another page, a browser may fill the form in again, late and without an event of its own.
  addEventListener("pageshow", () => setTimeout(() => (history.state ? restore(history.state) : refreshTable())));
}
