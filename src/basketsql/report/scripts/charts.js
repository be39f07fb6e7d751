// The scatter plot and the bar chart, and what all three pictures share.

const COLOURS = { ink: "#17212e", muted: "#556274", blue: "#1f66ad", pale: "#e9f1fa", grey: "#c9d0d9" };
const LIFT_SCALE = [[0, "#a9d3e6"], [0.5, "#2f7fc1"], [1, "#0b1f45"]];
const FONT = getComputedStyle(document.body).fontFamily;
const CHART_HEIGHT = 400;
const BARS = 15;

/** Plotly reads tags and entities in every text that it is given. */
const inert = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, size = 12) {
  ruler.font = `${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** The text in lines no wider than `width`. What does not fit is cut from the middle: names often differ at the end. */
function wrapped(text, width, most, size = 12) {
  const lines = [""];
  for (const word of text.split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`.trim();
    if (lines.at(-1) && textWidth(longer, size) > width && lines.length < most) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines.map((line) => {
    const letters = [...line];
    let fitted = line;
    for (let half = Math.min(letters.length >> 1, width >> 2); half && textWidth(fitted, size) > width; half--) {
      fitted = `${letters.slice(0, half).join("")}…${letters.slice(-half).join("")}`;
    }
    return fitted;
  });
}

const markup = (lines) => lines.map(inert).join("<br>");
// By counting letters, since measuring thousands of texts would be slow.
const tooltip = (text) => markup(text.match(/\S.{0,39}(?=\s|$)|\S{40}/gu));
const ruleTooltip = (rule) => (rule.tooltip ??= tooltip(`${sentence(rule)} Lift ${times(rule.lift)}.`));

/** `listeners` are Plotly's events by name, and replace those of an earlier drawing. */
function draw(chart, traces, layout, listeners) {
  const font = { family: FONT, size: 12, color: COLOURS.muted };
  const config = { displayModeBar: false, typesetMath: false, doubleClick: false };
  const shared = {
    font,
    hoverlabel: { align: "left", bgcolor: "white", bordercolor: COLOURS.grey, font: { ...font, color: COLOURS.ink } },
    hovermode: "closest",
    dragmode: false,
    showlegend: false,
  };
  Plotly.react(chart, traces, { ...shared, ...layout }, config);
  for (const [event, listener] of Object.entries(listeners)) {
    chart.removeAllListeners(event);
    if (rules.length) chart.on(event, listener);
  }
}

const pickItem = (chart, item) => pickFrom(chart, "item", items.indexOf(item));

/** Round values to mark on a logarithmic scale, or nothing if the range is too narrow for one. */
function logTicks(values, digits = [1, 2, 5]) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (high / low < 10) return null;
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); power <= Math.log10(high); power++) {
    ticks.push(...(high / low > 300 ? [1] : digits).map((digit) => digit * 10 ** power));
  }
  return ticks;
}

let everyDot;

/** One for each support and confidence: the rule there with the highest lift, and a tooltip that counts the others. */
function dotsOfRules() {
  const places = new Map();
  for (const rule of [...rules].sort((a, b) => b.lift - a.lift)) {
    const place = `${rule.support} ${rule.confidence}`;
    if (places.has(place)) places.get(place).others++;
    else places.set(place, { rule, others: 0 });
  }
  const more = (others) => (others ? `<br>This dot has ${counted(others, "more rule")}.` : "");
  return [...places.values()].map(({ rule, others }) => ({ rule, text: ruleTooltip(rule) + more(others) }));
}

/** Every rule is a grey dot, and those in the table are coloured on top. Only the grey ones, which never change, take
 * the pointer, so a tooltip is of the same rule before and after a click. */
function drawScatter(chart, width) {
  everyDot ??= dotsOfRules();
  const shown = table.rows.filter((rule) => !rule.isCounted).sort((a, b) => a.lift - b.lift);
  const dots = (group, marker, hover) => ({
    type: "scatter",
    mode: "markers",
    x: group.map((rule) => rule.support),
    y: group.map((rule) => rule.confidence),
    cliponaxis: false,
    marker,
    ...hover,
  });
  const grey = { size: rules.length > 300 ? 5 : 8, color: COLOURS.grey, opacity: 0.5 };
  const traces = [
    dots(everyDot.map(({ rule }) => rule), grey, { hovertext: everyDot.map(({ text }) => text), hoverinfo: "text" }),
    dots(shown, { size: shown.length > 300 ? 6 : 11, opacity: 0.85, ...liftColours(shown) }, { hoverinfo: "skip" }),
  ];
  const axis = { fixedrange: true, zeroline: false, gridcolor: "#edf0f4", tickformat: "~%" };
  const ticks = logTicks(rules.map((rule) => rule.support), width < 400 ? [1, 3] : [1, 2, 5]);
  const logarithmic = ticks && { type: "log", tickangle: 0, tickvals: ticks, ticktext: ticks.map(percent) };
  const places = rules.map(({ support }) => (ticks ? Math.log10(support) : support));
  const [low, high] = [Math.min(...places), Math.max(...places)];
  const range = [low - ((high - low) / 20 || low / 10), high + ((high - low) / 20 || high / 10)];
  const layout = {
    width,
    height: CHART_HEIGHT,
    margin: { l: 64, r: 72, t: 10, b: 48, autoexpand: false }, // No dot moves when the colour bar changes.
    xaxis: { ...axis, ...logarithmic, range, title: { text: "Support: share of all baskets", font: { size: 12 } } },
    yaxis: { ...axis, range: [0, 1.03], title: { text: "Confidence: how often the rule holds", font: { size: 12 } } },
  };
  draw(chart, traces, layout, {
    plotly_click: ({ points }) => pickFrom(chart, "dot", rules.indexOf(everyDot[points[0].pointIndex].rule)),
  });
}

function liftColours(shown) {
  const lifts = rules.map((rule) => rule.lift);
  const ticks = logTicks(lifts);
  const scaled = (lift) => (ticks ? Math.log(lift) : lift);
  const label = (tick) => `${tick.toLocaleString("en-US")}×`;
  const marks = ticks && { tickvals: ticks.map(scaled), ticktext: ticks.map(label) };
  return {
    color: shown.map((rule) => scaled(rule.lift)),
    colorscale: LIFT_SCALE,
    cmin: scaled(Math.min(...lifts) * 0.99),
    cmax: scaled(Math.max(...lifts)),
    colorbar: { title: { text: "Lift" }, thickness: 10, outlinewidth: 0, len: 0.8, ...(marks ?? { ticksuffix: "×" }) },
  };
}

function drawCommonest(chart, width) {
  const shown = items.slice(0, BARS);
  const shares = shown.map((item) => item.count / data.baskets);
  const names = shown.map((item) => wrapped(item.name, width * 0.55, 2));
  const rowHeight = names.some((lines) => lines.length > 1) ? 33 : CHART_HEIGHT / BARS;
  const positions = shown.map((_, index) => index);
  const bars = {
    type: "bar",
    orientation: "h",
    x: shares,
    y: positions,
    text: shares.map(percent),
    textposition: "outside",
    cliponaxis: false,
    hovertext: shown.map((item) => tooltip(`${item.shown} ${howCommon(item)}`)),
    hoverinfo: "text",
    marker: { color: COLOURS.blue },
  };
  const layout = {
    width,
    height: Math.min(rowHeight * BARS, 56 * shown.length + 8),
    margin: { l: Math.max(...names.flat().map((line) => textWidth(line))) + 14, r: 44, t: 4, b: 4, pad: 6 },
    bargap: 0.35,
    xaxis: { visible: false, fixedrange: true, range: [0, shares[0]] },
    yaxis: {
      range: [shown.length - 0.5, -0.5],
      tickvals: positions,
      ticktext: names.map(markup),
      tickfont: { color: COLOURS.ink },
      fixedrange: true,
      showgrid: false,
      zeroline: false,
    },
  };
  draw(chart, [bars], layout, { plotly_click: ({ points }) => pickItem(chart, shown[points[0].pointIndex]) });
}
