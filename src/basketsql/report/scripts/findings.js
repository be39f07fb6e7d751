// The lists of bundles and changes, which are whole without any script.

function startFindings() {
  byId("findings")?.addEventListener("click", ({ target }) => {
    const bar = target.closest(".trend i");
    if (!bar) return;
    const trend = bar.closest(".trend");
    trend.querySelector(".chosen")?.classList.remove("chosen");
    bar.classList.add("chosen");
    trend.querySelector("output").textContent = bar.title;
  });

  let folded = [];
  addEventListener("beforeprint", () => {
    folded = [...folded, ...document.querySelectorAll("main details:not([open])")];
    for (const details of folded) details.open = true;
  });
  addEventListener("afterprint", () => {
    for (const details of folded.splice(0)) details.open = false;
  });
}
