// Starts the search and the table at once, and the pictures when their library is unpacked.

const PRINT_WIDTH = 650;
const PICTURES = { network: drawNetwork, scatter: drawScatter, commonest: drawCommonest };

async function unpackChartLibrary() {
  const packed = Uint8Array.from(atob(byId("chart-library").textContent), (letter) => letter.charCodeAt(0));
  const code = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  document.head.append(element("script", { textContent: await new Response(code).text() }));
}

function drawPictures(width) {
  for (const chart of document.querySelectorAll(".chart")) PICTURES[chart.id](chart, width ?? chart.clientWidth);
}

function startPictures() {
  let waiting;
  let printing = false;
  let windowWidth = innerWidth;

  function redrawSoon() {
    clearTimeout(waiting);
    waiting = setTimeout(() => printing || drawPictures(), 120);
  }

  document.addEventListener("rows", redrawSoon);
  addEventListener("resize", () => {
    if (innerWidth !== windowWidth) redrawSoon(); // A phone changes its height whenever it scrolls.
    windowWidth = innerWidth;
  });
  addEventListener("beforeprint", () => {
    printing = true;
    drawPictures(PRINT_WIDTH);
  });
  addEventListener("afterprint", () => {
    printing = false;
    redrawSoon();
  });
  drawPictures();
  document.documentElement.classList.add("drawn");
}

document.documentElement.classList.add("running");
startFindings();
if (rules.length) {
  startSearch();
  startTable();
  startViews();
}
unpackChartLibrary().then(startPictures, () => {
  for (const chart of document.querySelectorAll(".chart")) chart.textContent = "The pictures need a newer browser.";
});
