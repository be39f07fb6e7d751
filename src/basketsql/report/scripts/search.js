// "What goes with this?": a box that suggests items, and an item's pairs in both directions.

const SUGGESTIONS = 8;
const NEAREST = 3;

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
  answerFor(rules[0].items.find((item) => rules.every((rule) => rule.items.includes(item))) ?? items[0]);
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

/** The names whose words are most like those typed, by the pairs of letters that they share. */
function itemsLike(text) {
  const pairsOf = (word) => new Set(Array.from(`${word} `, (_, at) => ` ${word} `.slice(at, at + 2)));
  const likeness = (a, b) => (2 * [...a].filter((pair) => b.has(pair)).length) / (a.size + b.size);
  const typed = wordsOf(text).slice(0, 8).map(pairsOf);
  const known = new Map();
  const scoresOf = (word) =>
    known.get(word) ?? known.set(word, typed.map(likeness.bind(null, pairsOf(word)))).get(word);
  const score = (item) => {
    const scores = item.key.split(/[\s/,-]+/).map(scoresOf);
    return typed.reduce((sum, _, at) => sum + Math.max(...scores.map((each) => each[at])), 0) / typed.length;
  };
  return items
    .map((item) => [score(item), item])
    .filter(([likeness]) => likeness >= 0.55)
    .sort(([a], [b]) => b - a)
    .slice(0, NEAREST)
    .map(([, item]) => item);
}

function itemButton(item) {
  return linkButton(item.name, () => {
    answerFor(item);
    byId("item-summary").focus();
  });
}

function noAnswerFor(text) {
  const near = itemsLike(text).flatMap((item, at) => [at ? " or " : " Did you mean ", itemButton(item)]);
  const scope =
    ` The page names ${number(items.length)} of the ${number(data.itemCount)} items, the commonest first; ` +
    `one that fewer than ${data.leastCustomers} customers bought is too rare to be shown.`;
  const ends = [near.length ? "?" : "", items.length < data.itemCount ? scope : ""];
  byId("item-summary").replaceChildren(`No item on this page matches “${text.trim()}”.`, ...near, ...ends);
  byId("answers").hidden = true;
}

function answerFor(item, fillBox = true) {
  if (fillBox) byId("item-search").value = item.name;
  const name = element("strong", {}, element("bdi", {}, item.name));
  const rarity =
    item.count < data.minCount
      ? ` That is too rare for a rule, which needs ${number(data.minCount)}, so nothing about it was tested.`
      : "";
  const isFee = data.fees.includes(item.name);
  const lack = item.leads ? "" : " This page has no room for its pairs.";
  const why = isFee ? " It is taken for a fee, so nothing is suggested with it." : lack;
  const code = item.shownCode ? ` (${item.shownCode}) ` : " ";
  byId("item-summary").replaceChildren(name, code, howCommon(item), rarity, why);
  byId("answers").hidden = Boolean(why);
  if (why) return;
  fillAnswer(byId("leads-to"), item, "antecedent", `Baskets with ${item.name} also tend to have…`);
  fillAnswer(byId("comes-from"), item, "consequent", `Baskets are likelier to have ${item.name} if they have…`);
}

function fillAnswer(panel, item, side, title) {
  const pairs = side === "antecedent" ? item.leads : item.follows;
  const none = data.frequentOnly
    ? `No product shares ${counted(data.minCount, "basket")} with it, and rarer pairs are not known.`
    : `No other product that still sells was bought with it by ${data.leastCustomers} customers or more.`;
  const rows = pairs.map(([other, both, standsUp]) => answerRow(item, items[other], both, standsUp, side));
  panel.replaceChildren(element("h3", {}, title), rows.length ? element("ol", {}, ...rows) : element("p", {}, none));
  const holds = (rule) => rule[side].includes(item);
  if (rules.some(holds)) {
    const label = `with ${item.name} under “${side === "antecedent" ? "If" : "Then"}”`;
    panel.append(
      linkButton("See its rules in the table", () => {
        pickRules(label, holds);
        goToTable();
      }),
    );
  }
}

/** `standsUp` is whether the shortlist has the pair, in either direction. */
function answerRow(item, other, both, standsUp, side) {
  const [left, right] = side === "antecedent" ? [item, other] : [other, item];
  const isThis = (rule) => rule.items.length === 2 && rule.items[0] === left && rule.items[1] === right;
  const rule = rules.find(isThis) ?? {
    antecedent: [left],
    consequent: [right],
    support_count: both,
    antecedent_count: left.count,
    consequent_count: right.count,
    confidence: both / left.count,
    lift: (both * data.baskets) / (left.count * right.count),
  };
  const doubt = rule.lift <= 1 ? "Popular anyway" : "Only a lead";
  const mark = rule.shortlist ? "Shortlisted" : standsUp ? "The pair stands up" : doubt;
  const badge = element("span", { className: `badge ${standsUp ? "sound" : "doubtful"}` }, mark);
  const heading = element("div", {}, itemButton(other), " ", badge);
  return element("li", {}, heading, element("strong", {}, times(rule.lift)), element("p", {}, sentence(rule)));
}
