const unpacked = ({type, bytes}) => new window[type](Uint8Array.from(atob(bytes), c => c.charCodeAt(0)).buffer);
const genes = Object.fromEntries(
  Object.entries(data.genes).map(([key, value]) => [key, value.bytes === undefined ? value : unpacked(value)]));
const search = document.getElementById("search"), found = document.getElementById("found");
const curves = document.getElementById("found-curves");

// Names come from users' files, so they only ever enter the page as text.
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function links(names) {
  return names.flatMap(name => {
    const link = element("button", name);
    link.className = genes.chosen.some(([, gene]) => gene === name) ? "gene chosen" : "gene";
    link.onclick = () => lookUp(search.value = name);
    return [link, " "];
  });
}

function neighboursOf(gene) {
  const names = [];
  genes.edges.forEach((end, at) => end === gene && names.push(genes.names[genes.edges[at ^ 1]]));
  return names.sort();
}

function drawCurves(feature, title) {
  const figure = structuredClone(data.figures.gene);
  const of = (values, side) => {
    const size = values.length / genes.features.length / 2, first = (2 * feature + side) * size;
    return [...values.slice(first, first + size)];
  };
  if (!of(genes.atRisk, 0)[0]) return;  // a side has too few patients
  for (const side of [0, 1]) {
    figure.data[2 * side].y = of(genes.survival, side).map(percent => percent / 100);
    figure.data[2 * side + 1].text = of(genes.atRisk, side).map(String);
  }
  figure.layout.title.text = title.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  curves.hidden = false;
  Plotly.newPlot(curves.querySelector("[data-figure]"), {...figure, config});
}

function lookUp(asked, layer) {
  const wanted = asked.trim().toUpperCase(), gene = genes.names.findIndex(name => name.toUpperCase() === wanted);
  curves.hidden = true;
  if (!wanted) return found.replaceChildren();
  if (gene < 0) {
    const like = genes.names.filter(name => name.toUpperCase().startsWith(wanted)).sort();
    const offer = like.length ? [`${like.length} begin so${like.length > 20 ? "; the first" : ""}: `] : [];
    return found.replaceChildren(element("p", "No gene of this analysis has that name. ", ...offer, ...links(like.slice(0, 20))));
  }
  const name = genes.names[gene], layerOf = feature => genes.layers[genes.layerOf[feature]];
  const features = [...genes.features.keys()].filter(feature => genes.features[feature] === gene);
  const facts = features.filter(feature => !isNaN(genes.weights[feature])).map(feature => {
    const weight = genes.weights[feature], rank = 1 + genes.weights.filter(other => Math.abs(other) > Math.abs(weight)).length;
    return `${genes.lead}: its ${layerOf(feature)} has a weight of ${weight.toPrecision(3)} on the log hazard for one ` +
      `standard deviation, which ranks ${rank} of ${genes.weights.filter(other => !isNaN(other)).length}.`;
  });
  const chosen = genes.chosen.filter(([, own]) => own === name).map(([method, , told]) => `Signature of ${method}: ${told}.`);
  facts.push(...(chosen.length ? chosen : ["It is in no signature."]));
  if (!features.length) facts.push("It was not measured, not expressed or constant, so it has no weight or curve.");
  const neighbours = neighboursOf(gene);
  const around = element("p", neighbours.length ? `${neighbours.length} neighbours in the network; those in a signature are bold: `
    : "It has no neighbour in the network.", ...links(neighbours));
  around.className = "short scroll neighbours";
  found.replaceChildren(element("h3", name), element("ul", ...facts.map(fact => element("li", fact))), around);
  const shown = features.find(feature => layerOf(feature) === layer) ?? features[0];
  if (shown !== undefined && genes.survival) drawCurves(shown, `${name} (${layerOf(shown)})`);
}

search.oninput = () => lookUp(search.value);
all("[data-gene]").filter(row => genes.names.includes(row.dataset.gene)).forEach(row => activate(row, () => {
  lookUp(search.value = row.dataset.gene, row.dataset.layer);
  search.scrollIntoView();
}));
