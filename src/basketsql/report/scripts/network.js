// The network of the first bundles. A rule between two items is an arrow; a larger one meets at a dot.

const NETWORK_RULES = 32;
const BUNDLE_ITEMS = 5;
const networks = new Map();

function drawNetwork(chart, width) {
  if (!networks.has(width)) networks.set(width, networkFor(width));
  const { drawn, labels, height, fontSize } = networks.get(width);
  const inTable = new Set(table.rows);
  const lit = new Set(drawn.filter(({ rule }) => inTable.has(rule)).flatMap(({ rule }) => rule.items));
  const lifts = drawn.map(({ rule }) => Math.log(rule.lift));
  const [low, high] = [Math.min(...lifts), Math.max(...lifts)];
  const colour = (rule) => (inTable.has(rule) ? COLOURS.blue : COLOURS.grey);

  const arrows = drawn.flatMap(({ rule, links }, index) =>
    links.map(([from, to]) => arrow(from, to, colour(rule), 1.2 + (1.8 * (lifts[index] - low)) / (high - low || 1))),
  );
  const boxes = labels.map(({ item, x, y, lines }) => ({
    x,
    y,
    text: markup(lines),
    hovertext: tooltip(`${item.shown} ${howCommon(item)}`),
    showarrow: false,
    borderpad: 4,
    bgcolor: lit.has(item) ? COLOURS.pale : "white",
    bordercolor: lit.has(item) ? "#9dbde0" : COLOURS.grey,
    font: { size: fontSize, color: lit.has(item) ? COLOURS.ink : COLOURS.muted },
  }));
  const dots = {
    type: "scatter",
    mode: "markers",
    x: drawn.map(({ dot }) => dot.x),
    y: drawn.map(({ dot }) => dot.y),
    hovertext: drawn.map(({ rule }) => ruleTooltip(rule)),
    hoverinfo: "text",
    marker: {
      size: drawn.map(({ links }) => (links.length > 1 ? 12 : 1)),
      color: drawn.map(({ rule }) => colour(rule)),
      opacity: 1,
    },
  };
  const layout = {
    width,
    height,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    xaxis: { visible: false, fixedrange: true, range: [0, width] },
    yaxis: { visible: false, fixedrange: true, range: [height, 0] },
    annotations: [...arrows, ...boxes],
  };
  draw(chart, [dots], layout, {
    plotly_clickannotation: ({ index }) => pickItem(chart, labels[index - arrows.length].item),
    plotly_click: ({ points }) => pickFrom(chart, "rule", rules.indexOf(drawn[points[0].pointIndex].rule)),
  });
}

/** As many of the first rules as fit, with everything placed in pixels. */
function networkFor(width) {
  const columns = Math.max(3, Math.floor(width / 150));
  const [cellWidth, fontSize] = [width / columns, width < 500 ? 11 : 12];
  const { drawn, nodes } = graphOf(rules[0].shortlist ? bundleRules() : topRules(), Math.max(14, columns * 5));
  const labels = nodes.filter((node) => node.item);
  for (const label of labels) {
    label.lines = wrapped(label.item.name, cellWidth - (width < 500 ? 32 : 44), 4, fontSize);
    label.halfWidth = Math.max(...label.lines.map((line) => textWidth(line, fontSize))) / 2 + 7;
    label.halfHeight = (label.lines.length * fontSize * 1.3) / 2 + 7;
  }
  const cellHeight = 2 * Math.max(...labels.map((label) => label.halfHeight)) + 30;
  placeOnGrid(nodes, drawn.flatMap(({ links }) => links), columns, cellWidth / cellHeight);
  const rows = Math.max(...nodes.map((node) => node.y)) + 1;
  for (const node of nodes) [node.x, node.y] = [(node.x + 0.5) * cellWidth, (node.y + 0.5) * cellHeight];
  for (const each of drawn) {
    const [from, to] = each.links[0];
    each.dot ??= { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
  }
  return { drawn, labels, fontSize, height: rows * cellHeight };
}

/** Bundle by bundle: its best rule, and then the best that each bring one more of its items in. */
function bundleRules() {
  const inBundles = rules.filter((rule) => rule.shortlist && rule.bundle);
  inBundles.sort((a, b) => a.bundle - b.bundle || b.extra_baskets - a.extra_baskets);
  const chosen = [];
  for (let bundle = 1; bundle <= NETWORK_RULES; bundle++) {
    const own = inBundles.filter((rule) => rule.bundle === bundle);
    const drawn = new Set();
    const adds = (rule) => rule.items.filter((item) => !drawn.has(item)).length === 1;
    for (let rule = own[0]; rule && drawn.size < BUNDLE_ITEMS; rule = own.find(adds)) {
      chosen.push(rule);
      for (const item of rule.items) drawn.add(item);
    }
  }
  return chosen.length ? chosen : topRules();
}

/** The first rules, with one for each set of items. */
function topRules() {
  const chosen = [];
  for (const rule of rules) {
    if (rule.shortlist !== rules[0].shortlist || chosen.length === NETWORK_RULES) break;
    if (chosen.length && rule.lift <= 1) break;
    const isWithin = (other) => other.items.every((item) => rule.items.includes(item));
    if (!chosen.some((other) => other.items.length === rule.items.length && isWithin(other))) chosen.push(rule);
  }
  return chosen;
}

/** Takes rules in order until there would be more nodes, or more links for each node, than can be read. */
function graphOf(chosen, mostNodes) {
  const nodes = new Map();
  const nodeOf = (item) => nodes.get(item) ?? nodes.set(item, { item }).get(item);
  const drawn = [];
  let linkCount = 0;
  for (const rule of chosen) {
    const isPair = rule.items.length === 2;
    const nodeCount = nodes.size + rule.items.filter((item) => !nodes.has(item)).length + !isPair;
    linkCount += isPair ? 1 : rule.items.length;
    if (drawn.length && (nodeCount > mostNodes || linkCount > 1.25 * nodeCount)) break;
    if (isPair) {
      drawn.push({ rule, links: [rule.items.map(nodeOf)] });
    } else {
      const dot = { halfWidth: 5, halfHeight: 5 };
      nodes.set(rule, dot);
      const into = rule.antecedent.map((item) => [nodeOf(item), dot]);
      drawn.push({ rule, dot, links: [...into, ...rule.consequent.map((item) => [dot, nodeOf(item)])] });
    }
  }
  return { drawn, nodes: [...nodes.values()] };
}

function arrow(from, to, colour, thickness) {
  const [tail, head] = [edgeOf(from, to), edgeOf(to, from)];
  return {
    ...head,
    ax: tail.x,
    ay: tail.y,
    axref: "x",
    ayref: "y",
    text: "",
    arrowhead: to.item ? 2 : 0,
    arrowsize: 2.2 / thickness ** 0.7,
    arrowwidth: thickness,
    arrowcolor: colour,
  };
}

/** Where a line from a node's centre towards another node leaves its box. */
function edgeOf(node, towards) {
  const [dx, dy] = [towards.x - node.x, towards.y - node.y];
  const part = Math.min(node.halfWidth / Math.abs(dx), node.halfHeight / Math.abs(dy));
  return { x: node.x + part * dx, y: node.y + part * dy };
}
