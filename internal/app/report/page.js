
const data = JSON.parse(document.getElementById("data").textContent);
const {columns, links} = data;
const byId = id => document.getElementById(id);
const say = (id, text) => { byId(id).textContent = text; };
const edgeShapes = [...document.querySelectorAll("#picture .edge")];
const nodeShapes = [...document.querySelectorAll("#picture .node")];
const linkRows = [...document.querySelectorAll("#links tbody tr")];
const arrowSteps = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1]};

function onActivate(element, action) {
  element.addEventListener("click", action);
  element.addEventListener("keydown", event => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action(event);
  });
}

// A group of shapes is one stop for Tab, and arrow keys move within it.
function makeRoving(shapes, onMove = () => {}) {
  shapes.forEach(element => {
    element.setAttribute("role", "button");
    element.setAttribute("aria-label", element.querySelector("title").textContent);
    element.addEventListener("keydown", event => {
      if (!(event.key in arrowSteps)) return;
      event.preventDefault();
      const shown = shapes.filter(isShown), [down, right] = arrowSteps[event.key];
      const next = shown.at((shown.indexOf(element) + down + right) % shown.length);
      setTabStop(shapes, next);
      next.focus();
      onMove(shapes.indexOf(next));
    });
  });
  setTabStop(shapes, shapes[0]);
}

function isShown(element) {
  return element.getAttribute("display") !== "none";
}

function setTabStop(shapes, stop) {
  shapes.forEach(element => element.setAttribute("tabindex", element === stop ? 0 : -1));
}

function mechanismNote(link, cause, effect) {
  if (!link || !link.mechanism) return "This pair is not a link of the fitted model, so it has no curve.";
  const others = effect.parents.filter(name => name !== cause.name);
  return [
    "Dots are rows of the table; the line is the fitted mechanism" + (others.length ? `, averaged over ${others.join(", ")}.` : "."),
    link.decided ? "" : `It is drawn as if ${cause.name} were the cause.`,
    link.confounded > 0.5 ? `The two may share a cause that is not in the table (${percent(link.confounded)}).` : "",
  ].join(" ");
}

function showPair(from, to) {
  const index = links.findIndex(link => link.from === from && link.to === to || link.from === to && link.to === from), link = links[index];
  if (link) ({from, to} = link);
  const [cause, effect] = [columns[from], columns[to]];
  const [forward, reverse] = link ? [link.probability, link.reverse] : [data.probability[from][to], data.probability[to][from]];
  edgeShapes.forEach((element, i) => element.classList.toggle("chosen", i === index));
  linkRows.forEach((row, i) => row.classList.toggle("chosen", i === index));
  say("detail-title", `${cause.name} ${!link ? "and" : link.decided ? "→" : "—"} ${effect.name}`);
  say("detail-odds", !data.discovered && forward === 1 ? "A link of the supplied graph." :
    `${percent(Math.min(1, forward + reverse))} likely to be linked directly: ${percent(forward)} this way, ${percent(reverse)} the reverse.` +
    (link && !link.decided ? " The direction is undecided." : ""));
  byId("detail-chart").replaceChildren();
  drawScatter(byId("detail-chart"), cause, effect, link && link.mechanism);
  say("detail-note", mechanismNote(link, cause, effect));
}

function showLink(index) {
  showPair(links[index].from, links[index].to);
}

function revealDetail() {
  byId("detail").scrollIntoView({block: "nearest"});
}

function applyThreshold() {
  const threshold = Number(byId("threshold").value);
  links.forEach((link, i) => {
    const shown = link.adjacent >= threshold / 100;
    edgeShapes[i].setAttribute("display", shown ? "inline" : "none");
    linkRows[i].hidden = !shown;
  });
  const shown = edgeShapes.filter(isShown);
  setTabStop(edgeShapes, shown[0]);
  say("threshold-value", `${threshold}%: ${shown.length} ${shown.length === 1 ? "link" : "links"}`);
}

function pickOutColumn(v) {
  const on = !nodeShapes[v].classList.contains("chosen");
  nodeShapes.forEach((element, i) => element.classList.toggle("chosen", on && i === v));
  edgeShapes.forEach((element, i) => element.classList.toggle("dimmed", on && links[i].from !== v && links[i].to !== v));
}

function setUpGraph() {
  // A large picture scrolls rather than shrink beyond reading.
  const picture = document.querySelector("#picture svg"), width = picture.viewBox.baseVal.width;
  picture.style.minWidth = 0.55 * width + "px";
  byId("graph-split").classList.toggle("wide", width > 1000);
  byId("links-and-matrix").classList.toggle("stacked", columns.length > 30);

  edgeShapes.forEach((element, i) => {
    const reach = element.querySelector("path").cloneNode();
    reach.classList.add("reach");
    element.querySelector("title").after(reach);
    onActivate(element, () => { showLink(i); revealDetail(); });
    linkRows[i].querySelector("button").addEventListener("click", () => { showLink(i); revealDetail(); });
  });
  nodeShapes.forEach((element, v) => onActivate(element, () => pickOutColumn(v)));
  makeRoving(edgeShapes, showLink);
  makeRoving(nodeShapes);
  byId("threshold").addEventListener("input", applyThreshold);
  byId("threshold-control").hidden = links.every(link => link.adjacent === 1);
  applyThreshold();
}

function describeResponse(cause, outcome, curve) {
  const [least, most] = [Math.min(...curve.y), Math.max(...curve.y)];
  const doubt = Math.max(...curve.high.map((high, i) => high - curve.low[i]));
  const ends = [curve.y.indexOf(least), curve.y.lastIndexOf(most)].sort((a, b) => a - b);
  const dose = i => valueLabel(cause, curve.x[i], cause.discrete ? 0 : (curve.x.at(-1) - curve.x[0]) / 100);
  const mean = i => curve.level === null ? formatNumber(curve.y[i], Math.max(most - least, doubt) / 30) : percent(curve.y[i]);
  const what = curve.level !== null ? outcomeTitle(outcome, curve) : `mean ${outcome.levels ? "rank (from 0) " : ""}of ${outcome.name}`;
  const overlaps = Math.max(...curve.low) <= Math.min(...curve.high);
  return `The ${what} would be ${mean(ends[0])} with ${cause.name} set to ${dose(ends[0])}, and ${mean(ends[1])} with it set to ${dose(ends[1])}.` +
    (overlaps ? " The band is wide enough to hold a flat line." : "");
}

function describeNoResponse(cause, outcome, path) {
  if (cause === outcome) return "Choose two different columns.";
  if (data.discovered) {
    return `The graph has no path from ${cause.name} to ${outcome.name}; one exists in ${percent(path)} of the graphs that the data allows. ` +
      `Discovery can miss or reverse a link, so this does not rule an effect out. The command below also gives the effect if ${cause.name} comes first.`;
  }
  if (path > 0) return `A path from ${cause.name} to ${outcome.name} exists for ${percent(path)} of the ways to direct the undecided links. The command below averages over them.`;
  return `No effect: the supplied graph has no path from ${cause.name} to ${outcome.name}.`;
}

function shellWord(text) {
  return /^[\w.\/+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function showWhatIf() {
  const from = byId("cause").selectedIndex, to = byId("outcome").selectedIndex;
  const [cause, outcome, path] = [columns[from], columns[to], data.path[from][to]];
  const curves = data.whatIfs.filter(curve => curve.cause === from), curve = curves.find(curve => curve.outcome === to);
  [...byId("outcome").options].forEach((option, v) => { option.text = columns[v].name + (curves.some(curve => curve.outcome === v) ? "" : " (no curve)"); });
  byId("what-if-chart").replaceChildren();
  if (curve) drawResponse(byId("what-if-chart"), cause, outcome, curve);
  const condition = curve && path < 0.95 ? ` That holds only if ${cause.name} does lead to ${outcome.name}, which is ${percent(path)} likely.` : "";
  say("what-if-answer", curve ? describeResponse(cause, outcome, curve) + condition : describeNoResponse(cause, outcome, path));
  say("what-if-note", curve ? "The band is a 95% interval that takes one graph as right, with no hidden common cause. It does not follow the slider." : "");
  const level = outcome.kind === "categorical" ? "=" + valueLabel(outcome, curve ? curve.level : outcome.bins[0]) : "";
  say("what-if-command", `etio effect TABLE ${data.discovered ? "" : "--graph FILE "}--cause ${shellWord(cause.name)} --outcome ${shellWord(outcome.name + level)}`);
}

// clearest returns the curve that stands out most from its band and from the doubt about its path.
function clearest(curves) {
  const clarity = curve => {
    const travel = Math.max(...curve.y) - Math.min(...curve.y);
    return data.path[curve.cause][curve.outcome] * travel / (travel + 3 * Math.max(...curve.high.map((high, i) => high - curve.low[i])) || 1);
  };
  return curves.reduce((best, curve) => clarity(curve) > clarity(best) ? curve : best, curves[0]);
}

function setUpWhatIf() {
  for (const id of ["cause", "outcome"]) byId(id).append(...columns.map(column => new Option(column.name)));
  const first = clearest(data.whatIfs) || {cause: 0, outcome: 1};
  byId("cause").selectedIndex = first.cause;
  byId("outcome").selectedIndex = first.outcome;
  byId("cause").addEventListener("change", showWhatIf);
  byId("outcome").addEventListener("change", showWhatIf);
  showWhatIf();
}

function setUpMatrix() {
  const {chart, margin, cell} = drawMatrix(byId("matrix-chart"), columns.map(column => column.name), data.probability);
  const cursor = shape(chart, "rect", {class: "cursor screen-only", width: cell, height: cell, visibility: "hidden"});
  let at = [0, 1];
  const moveTo = place => {
    const [i, j] = at = place.map(index => Math.min(Math.max(index, 0), columns.length - 1));
    for (const [name, value] of [["x", margin + j * cell], ["y", margin + i * cell], ["visibility", "visible"]]) cursor.setAttribute(name, value);
    say("matrix-readout", i === j ? columns[i].name : `${columns[i].name} → ${columns[j].name}: ${percent(data.probability[i][j])}; the reverse: ${percent(data.probability[j][i])}`);
  };
  const follow = event => {
    const box = chart.getBoundingClientRect();
    moveTo([event.clientY - box.top, event.clientX - box.left].map(offset => Math.floor((offset - margin) / cell)));
  };
  chart.setAttribute("tabindex", 0);
  chart.setAttribute("role", "application");
  chart.addEventListener("pointermove", follow);
  chart.addEventListener("pointerdown", follow);
  chart.addEventListener("keydown", event => {
    if (!(event.key in arrowSteps)) return;
    event.preventDefault();
    moveTo(at.map((index, axis) => index + arrowSteps[event.key][axis]));
    cursor.scrollIntoView({block: "nearest", inline: "nearest"});
  });
  onActivate(chart, () => {
    if (at[0] === at[1]) return;
    showPair(...at);
    revealDetail();
  });
}

function setUpHistograms() {
  for (const column of columns) {
    const figure = document.createElement("figure"), caption = document.createElement("figcaption");
    caption.textContent = caption.title = column.name;
    figure.append(caption);
    drawHistogram(figure, column);
    byId("histograms").append(figure);
  }
}

setUpGraph();
if (links.length > 0) showLink(0); else showPair(0, 1);
setUpWhatIf();
setUpMatrix();
setUpHistograms();
