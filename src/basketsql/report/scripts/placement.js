// Places a network's nodes on a grid. One node to a cell means that no two labels can overlap; simulated
// annealing then shortens the links, and keeps them from crossing each other or running behind a label.

const MOVES_PER_NODE = 800;
const CROSSING = 5;
const BEHIND_A_LABEL = 14;

/** Gives each node an x and a y, in cells. A link is a pair of nodes; `aspect` is a cell's width over its height. */
function placeOnGrid(nodes, links, columns, aspect) {
  const rows = Math.ceil((nodes.length * 1.3) / columns) + 1;
  const cells = Array.from({ length: rows * columns }, (_, index) => nodes[index]);
  const moves = MOVES_PER_NODE * nodes.length;
  const random = seededRandom();

  function put(index, node) {
    cells[index] = node;
    if (node) [node.x, node.y] = [index % columns, Math.floor(index / columns)];
  }

  function swap(first, second) {
    const node = cells[first];
    put(first, cells[second]);
    put(second, node);
  }

  /** The part of the total cost that depends on where these nodes are. */
  function costOf(moved) {
    let cost = 0;
    for (const { x, y } of moved) cost += 0.5 * Math.abs(y - (rows - 1) / 2) + 0.15 * Math.abs(x - (columns - 1) / 2);
    for (const [from, to] of links) {
      const isMoved = moved.includes(from) || moved.includes(to);
      for (const node of isMoved ? nodes : moved) cost += BEHIND_A_LABEL * runsBehind(from, to, node);
      if (!isMoved) continue;
      cost += 1.5 * Math.hypot(aspect * (to.x - from.x), 1.8 * (to.y - from.y)) + (to.x < from.x ? 0.6 : 0);
      for (const [start, end] of links) cost += CROSSING * cross(from, to, start, end);
    }
    return cost;
  }

  cells.forEach((node, index) => put(index, node));
  for (let move = 0; move < moves; move++) {
    const node = nodes[Math.floor(random() * nodes.length)];
    const [here, there] = [node.y * columns + node.x, Math.floor(random() * cells.length)];
    const moved = [node, cells[there]].filter(Boolean);
    const before = costOf(moved);
    swap(here, there);
    const temperature = 5 * 0.04 ** (move / moves);
    if (random() > Math.exp((before - costOf(moved)) / temperature)) swap(here, there);
  }
  const used = [...new Set(nodes.map((node) => node.y))].sort((a, b) => a - b);
  for (const node of nodes) node.y = used.indexOf(node.y);
}

/** Positive if c is on one side of the line through a and b, negative on the other. */
const sideOf = (a, b, c) => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);

const cross = (a, b, c, d) => sideOf(a, b, c) * sideOf(a, b, d) < 0 && sideOf(c, d, a) * sideOf(c, d, b) < 0;

function runsBehind(from, to, node) {
  if (node === from || node === to) return false;
  if ((node.x - from.x) * (node.x - to.x) > 0 || (node.y - from.y) * (node.y - to.y) > 0) return false;
  return Math.abs(sideOf(from, to, node)) < 0.4 * Math.abs(to.y - from.y) + 0.3 * Math.abs(to.x - from.x);
}

/** The same rules give the same picture every time. */
function seededRandom() {
  let state = 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}
