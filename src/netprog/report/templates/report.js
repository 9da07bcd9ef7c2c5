const data = JSON.parse(document.getElementById("data").textContent);
// The buttons are listed one by one so that none of plotly's can offer to upload a figure.
const config = {responsive: true, displaylogo: false, modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]]};
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// Hidden figures have no width, so each is drawn when it is first shown.
function drawVisible() {
  for (const place of all("[data-figure]").filter(place => place.offsetParent && !place.data)) {
    Plotly.newPlot(place, {...structuredClone(data.figures[place.dataset.figure]), config});
  }
}

function sortBy(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1, body = heading.closest("table").tBodies[0];
  all("th", heading.parentNode).forEach(other => other.ariaSort = null);
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const text = row => row.cells[heading.cellIndex].textContent;
  const order = (a, b) => !a - !b || sign * (parseFloat(a) - parseFloat(b) || a.localeCompare(b));
  body.append(...[...body.rows].sort((a, b) => order(text(a), text(b))));
}

function activate(element, action) {
  element.addEventListener("click", () => action(element));
  element.addEventListener("keydown", event => event.key === "Enter" && action(element));
}

all("th").forEach(heading => activate(heading, sortBy));
for (const button of all("button.save")) {
  const place = button.closest("figure").querySelector("[data-figure]");
  button.onclick = () => Plotly.downloadImage(
    place, {format: "svg", filename: place.dataset.figure, width: place.clientWidth, height: place.clientHeight});
}
for (const chooser of all("[data-chooses]")) {
  const show = () => all(`[data-group=${chooser.dataset.chooses}]`).forEach(
    panel => panel.hidden = panel.dataset.method !== chooser.value);
  chooser.onchange = () => { show(); drawVisible(); };
  show();
}
drawVisible();
addEventListener("beforeprint", () => all("details").forEach(details => details.open = true));
