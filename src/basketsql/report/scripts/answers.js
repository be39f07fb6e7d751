// What the page knows of one item: its pairs in both directions, what replaces it, and what comes next.

/** The `item` that is shown, if any. */
const search = { item: null };

function itemButton(item) {
  return linkButton(item.shown, () => {
    step(() => answerFor(item));
    byId("item-summary").focus();
  });
}

function answerFor(item, fillBox = true) {
  search.item = item;
  if (fillBox) byId("item-search").value = item.name;
  const name = element("strong", {}, element("bdi", {}, item.name));
  const rarity =
    item.count < data.minCount
      ? ` That is too rare for a rule, which needs ${number(data.minCount)}, so its pairs were not tested.`
      : "";
  const isFee = data.fees.includes(item.name);
  const lack = item.leads ? "" : " This page has no room for its pairs.";
  const why = isFee ? " It is taken for a fee, so nothing is suggested with it." : lack;
  const code = item.shownCode ? ` (${isolated(item.shownCode)}) ` : " ";
  byId("item-summary").replaceChildren(name, code, howCommon(item), rarity, why);
  byId("answers").hidden = Boolean(why);
  if (why) return;
  fillPairs(byId("leads-to"), item, "antecedent", `Baskets with ${item.shown} also tend to have…`);
  fillPairs(byId("comes-from"), item, "consequent", `Baskets are likelier to have ${item.shown} if they have…`);
  if (byId("replaced-by")) {
    const rows = item.substitutes.map((found) => substituteRow(item, ...found));
    const none = "No product is shown to replace it. That takes many customers who buy both, so one may still do.";
    fillPanel(byId("replaced-by"), `In place of ${item.shown}, the same customers buy…`, rows, none);
  }
  if (byId("followed-by")) {
    const rows = item.sequels.map((found) => sequelRow(item, ...found));
    const none = "No product is shown to follow it more often than chance would give.";
    fillPanel(byId("followed-by"), `On the visit after ${item.shown}, customers first try…`, rows, none);
  }
}

function fillPanel(panel, title, rows, none) {
  panel.replaceChildren(element("h3", {}, title), rows.length ? element("ol", {}, ...rows) : element("p", {}, none));
}

function fillPairs(panel, item, side, title) {
  const pairs = pairsOf(item, side);
  const none = data.frequentOnly
    ? `No product that shares ${counted(data.minCount, "basket")} with it is likelier there; rarer pairs are not known.`
    : `No product that still sells is likelier with it, among those that ${data.leastCustomers} customers bought with it.`;
  fillPanel(panel, title, pairs.map(pairRow), none);
  if (!pairs.length && !rules.some((rule) => rule[side].includes(item))) return;
  const seeRules = () => {
    table.column = null;
    pickRules({ kind: "answer", at: items.indexOf(item), side });
    goToTable();
  };
  panel.append(linkButton("See its rules in the table", () => step(seeRules)));
}

/** Each with the `other` item, its `rule`, and whether it `standsUp`: the shortlist has it, in either direction. */
function pairsOf(item, side) {
  return (side === "antecedent" ? item.leads : item.follows).map(([at, both, standsUp]) => {
    const [left, right] = side === "antecedent" ? [item, items[at]] : [items[at], item];
    const isThis = (rule) => rule.items.length === 2 && rule.items[0] === left && rule.items[1] === right;
    return { other: items[at], standsUp, rule: rules.find(isThis) ?? countedRule(left, right, both) };
  });
}

/** A pair that is not among the page's rules, with what follows from its counts. */
function countedRule(left, right, both) {
  return {
    antecedent: [left],
    consequent: [right],
    items: [left, right],
    support_count: both,
    antecedent_count: left.count,
    consequent_count: right.count,
    support: both / data.baskets,
    confidence: both / left.count,
    lift: (both * data.baskets) / (left.count * right.count),
    shortlist: false,
    isCounted: true,
  };
}

function answerRow(other, mark, isSound, figure, text) {
  const badge = mark && element("span", { className: `badge ${isSound ? "sound" : "doubtful"}` }, mark);
  const heading = element("div", {}, itemButton(other), " ", badge);
  return element("li", {}, heading, element("strong", {}, figure), element("p", {}, text));
}

function pairRow({ other, rule, standsUp }) {
  const mark = rule.shortlist ? "Shortlisted" : standsUp ? "The pair stands up" : "Only a lead";
  return answerRow(other, mark, standsUp, times(rule.lift), sentence(rule));
}

function substituteRow(item, at, customers, together, expected) {
  const text =
    `${counted(customers, "customer")} bought both ${item.shown} and ${items[at].shown}, but in one basket ` +
    `${together ? `only ${counted(together, "time")}` : "never"}, against ${roughly(expected)} expected by chance.`;
  return answerRow(items[at], "", true, "", text);
}

function sequelRow(item, at, customers, expected, orderMatters, days) {
  const counts =
    `${counted(customers, "customer")} bought ${items[at].shown} for the first time on the visit after ` +
    `${item.shown}, against ${roughly(expected)} expected by chance.`;
  const when = orderMatters ? ` That was typically ${counted(Math.round(days), "day")} later.` : "";
  const mark = orderMatters ? "In this order" : "May be taste";
  return answerRow(items[at], mark, orderMatters, times(customers / expected), counts + when);
}
