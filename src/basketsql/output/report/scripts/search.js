// "What goes with this?": a box that suggests items, and an item's rules in both directions.

const SUGGESTIONS = 8;
const ANSWERS = 5;

function startSearch() {
  const input = byId("item-search");
  const list = byId("suggestions");
  let offered = [];
  let active = 0;

  function offer(found, index = 0) {
    [offered, active] = [found, index];
    list.replaceChildren(...found.map(option));
    list.hidden = !found.length;
    input.setAttribute("aria-expanded", !list.hidden);
    input.setAttribute("aria-activedescendant", list.hidden ? "" : `suggestion-${active}`);
  }

  function option(item, index) {
    const made = element("li", { id: `suggestion-${index}`, onclick: () => choose(item) });
    made.append(element("bdi", {}, item.name), element("small", {}, counted(item.count, "basket")));
    made.setAttribute("role", "option");
    made.setAttribute("aria-selected", index === active);
    return made;
  }

  function choose(item) {
    offer([]);
    answerFor(item);
  }

  input.oninput = () => {
    offer(itemsMatching(input.value));
    if (offered.length) answerFor(offered[0], false);
    else noAnswerFor(input.value);
  };
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && list.hidden) offer(itemsMatching(input.value));
    else if (step) offer(offered, (active + step + offered.length) % offered.length);
    else if (event.key === "Enter" && !list.hidden) choose(offered[active]);
    else if (event.key === "Escape") offer([]);
    else return;
    event.preventDefault();
  };
  input.onfocus = () => input.select();
  input.onblur = () => offer([]);
  list.onmousedown = (event) => event.preventDefault(); // Keeps the focus in the box until the click lands.
  answerFor(rules[0].items.find((item) => rules.every((rule) => rule.items.includes(item))) ?? rules[0].items[0]);
}

/** An exact name or code first, then names that begin with the text, then any that hold all of its words. */
function itemsMatching(text) {
  const words = wordsOf(text);
  const typed = words.join(" ");
  const isExact = (item) => [item.name, item.code ?? ""].some((name) => wordsOf(name).join(" ") === typed);
  const rank = (item) => (typed && isExact(item) ? 0 : item.key.startsWith(typed) ? 1 : 2);
  return items
    .filter((item) => words.every((word) => item.key.includes(word)))
    .map((item) => [rank(item), item])
    .sort(([a], [b]) => a - b)
    .slice(0, SUGGESTIONS)
    .map(([, item]) => item);
}

function noAnswerFor(text) {
  const scope = items.length < data.itemCount ? ` It lists ${number(items.length)} of ${number(data.itemCount)}.` : "";
  byId("item-summary").textContent = `No item on this page matches “${text.trim()}”.${scope}`;
  byId("answers").hidden = true;
}

function answerFor(item, fillBox = true) {
  if (fillBox) byId("item-search").value = item.name;
  const name = element("strong", {}, element("bdi", {}, item.name));
  byId("item-summary").replaceChildren(name, item.code ? ` (${item.code}) ` : " ", howCommon(item));
  byId("answers").hidden = false;
  fillAnswer(byId("leads-to"), item, "antecedent", `Baskets with ${item.name} also tend to have…`);
  fillAnswer(byId("comes-from"), item, "consequent", `Baskets are likelier to have ${item.name} if they have…`);
}

function fillAnswer(panel, item, side, title) {
  const holds = (rule) => rule[side].includes(item);
  const found = rules.filter(holds);
  const best = found.filter((rule) => rule.lift > 1).sort(clearestFirst(side));
  panel.replaceChildren(element("h3", {}, title));
  if (best.length) {
    panel.append(element("ol", {}, ...best.slice(0, ANSWERS).map((rule) => answerRow(rule, item, side))));
  } else {
    const where = rules.length < data.ruleCount ? `among the ${number(rules.length)} on this page` : "that was found";
    panel.append(element("p", {}, `No rule ${where} shows such a link.`));
  }
  if (found.length > Math.min(best.length, ANSWERS)) {
    const label = `with ${item.name} under “${side === "antecedent" ? "If" : "Then"}”`;
    panel.append(
      linkButton(`See ${counted(found.length, "rule")} in the table`, () => {
        pickRules(label, holds);
        goToTable();
      }),
    );
  }
}

/** Rules that stand up come first; among them those about the item alone, the shortest and the surest. */
function clearestFirst(side) {
  return (a, b) =>
    b.stands_up - a.stands_up ||
    a[side].length - b[side].length ||
    a.items.length - b.items.length ||
    b.lift_low - a.lift_low;
}

function answerRow(rule, item, side) {
  const heading = element("div");
  for (const other of rule[side === "antecedent" ? "consequent" : "antecedent"]) {
    if (heading.hasChildNodes()) heading.append(" + ");
    heading.append(
      linkButton(other.name, () => {
        answerFor(other);
        byId("item-summary").focus();
      }),
    );
  }
  const company = rule[side].filter((other) => other !== item);
  if (company.length) heading.append(` (along with ${listed(company)})`);
  if (rule.stands_up) heading.append(" ", element("span", { className: "badge sound" }, "Shortlisted"));
  else heading.append(" ", element("span", { className: "badge doubtful" }, "Could be chance"));
  return element("li", {}, heading, element("strong", {}, times(rule.lift)), element("p", {}, sentence(rule)));
}
