// "What goes with this?": a box that finds an item by its name or code.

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
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move && list.hidden) offer(itemsMatching(input.value));
    else if (move) offer(offered, (active + move + offered.length) % offered.length);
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

/** The names whose words are most like those typed, by the pairs of letters that they share. A word with a
 * digit is taken for a code, and like codes say nothing about their items. */
function itemsLike(text) {
  const letterPairs = (word) => new Set(Array.from(`${word} `, (_, at) => ` ${word} `.slice(at, at + 2)));
  const likeness = (a, b) => (2 * [...a].filter((pair) => b.has(pair)).length) / (a.size + b.size);
  const typed = wordsOf(text)
    .filter((word) => !/\d/.test(word))
    .slice(0, 8)
    .map(letterPairs);
  if (!typed.length) return [];
  const known = new Map();
  const scoresOf = (word) =>
    known.get(word) ?? known.set(word, typed.map(likeness.bind(null, letterPairs(word)))).get(word);
  const score = (item) => {
    const scores = folded(item.name).split(/[\s/,-]+/).map(scoresOf);
    return typed.reduce((sum, _, at) => sum + Math.max(...scores.map((each) => each[at])), 0) / typed.length;
  };
  return items
    .map((item) => [score(item), item])
    .filter(([likeness]) => likeness >= 0.55)
    .sort(([a], [b]) => b - a)
    .slice(0, NEAREST)
    .map(([, item]) => item);
}

function noAnswerFor(text) {
  search.item = null;
  const near = itemsLike(text).flatMap((item, at) => [at ? " or " : " Did you mean ", itemButton(item)]);
  const scope =
    ` The page names ${number(items.length)} of the ${number(data.itemCount)} items, the commonest first; ` +
    `one that fewer than ${data.leastCustomers} customers bought is too rare to be shown.`;
  const ends = [near.length ? "?" : "", items.length < data.itemCount ? scope : ""];
  byId("item-summary").replaceChildren(`No item on this page matches “${isolated(text.trim())}”.`, ...near, ...ends);
  byId("answers").hidden = true;
}
