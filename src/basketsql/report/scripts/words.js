// The page's data, and how numbers and rules are put into words. Names reach the page only as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

/** Without case or accents, for searching. */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (text) => folded(text).split(/\s+/).filter(Boolean);

/** A name that runs right to left, or holds marks of direction, would otherwise reorder the words around it. */
const TURNS = /[\u0590-\u08ff\u200f\u202a-\u202e\u2066-\u2069\ufb1d-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const isolated = (text) => (TURNS.test(text) ? `\u2068${text.replace(/[\u2066-\u2069]/g, "")}\u2069` : text);

/** Commonest first, each with its answers if the page had room. A name may hold the code already. */
const items = data.items.map(([name, code, count, leads, follows, substitutes, sequels]) => ({
  ...{ name, code, count, leads, follows, substitutes, sequels },
  shown: isolated(name),
  shownCode: code && !name.endsWith(`[${code}]`) ? code : null,
  key: folded(`${name} ${code ?? ""}`),
}));

/** The shortlist first, then the others by lift. */
const rules = data.rules.map((values) => {
  const rule = Object.fromEntries(data.columns.map((column, index) => [column, values[index]]));
  rule.antecedent = rule.antecedent.map((index) => items[index]);
  rule.consequent = rule.consequent.map((index) => items[index]);
  rule.items = [...rule.antecedent, ...rule.consequent];
  return rule;
});

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function linkButton(text, onclick) {
  return element("button", { type: "button", className: "link", onclick }, text);
}

const number = (value, places = 0) => value.toFixed(places).replace(/\B(?=(\d{3})+\b)/g, ",");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const roughly = (expected) => number(expected, expected < 10 ? 1 : 0);
const times = (lift) => `${number(lift, lift < 2 ? 2 : lift < 100 ? 1 : 0)}×`;

/** Whole from 10% up, else to two figures. Only a rule that never fails reads as 100%. */
function percent(share) {
  const value = 100 * share;
  if (value > 99 && value < 100) return `${Math.min(Number(value.toFixed(1)), 99.9)}%`;
  return `${Number(value >= 10 ? value.toFixed(0) : value.toPrecision(2))}%`;
}

const itemSet = (side) => side.map(({ shown }) => shown).join(" + ");

function listed(side) {
  const names = side.map(({ shown }) => shown);
  return names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)}` : names[0];
}

/** Among the `customers`, each anonymous basket counts as one. */
function knownCustomers({ customers, anonymous_baskets: anonymous }) {
  if (!anonymous) return counted(customers, "customer");
  if (customers === anonymous) return `${counted(anonymous, "basket")} with no known customer`;
  return `${counted(customers - anonymous, "customer")}, and ${counted(anonymous, "basket")} with none`;
}

function sentence(rule) {
  const counts =
    `Of the ${counted(rule.antecedent_count, "basket")} with ${listed(rule.antecedent)}, ` +
    `${number(rule.support_count)} also had ${listed(rule.consequent)}: ` +
    `${percent(rule.confidence)}, against ${percent(rule.consequent_count / data.baskets)} of all baskets.`;
  if (!rule.shortlist) return counts;
  const expected = roughly(rule.expected_count);
  const customers = rule.customers ? `, from ${knownCustomers(rule)}` : "";
  return `${counts} That is ${number(rule.support_count)} against ${expected} expected ${data.chance}${customers}.`;
}

const howCommon = (item) => `is in ${counted(item.count, "basket")}, ${percent(item.count / data.baskets)} of all.`;
