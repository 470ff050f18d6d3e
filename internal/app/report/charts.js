"use strict";

// Names and labels reach the page only through textContent and setAttribute, so they stay text.
function shape(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  parent.append(element);
  return element;
}

function newChart(parent, width, height, label) {
  return shape(parent, "svg", {class: "chart", width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label});
}

function shorten(text, length) {
  const letters = [...text];
  return letters.length > length ? letters.slice(0, length - 1).join("") + "…" : text;
}

// percent never rounds up to certainty.
function percent(p) {
  return Math.round(100 * (p < 1 ? Math.min(p, 0.99) : 1)) + "%";
}

// formatNumber keeps the digits that show a difference of the given size.
function formatNumber(value, difference) {
  if (Math.abs(value) <= difference / 1e3) return "0";
  const digits = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(difference || Math.abs(value) / 1e4)) + 1;
  const rounded = Number(value.toPrecision(Math.min(Math.max(digits, 1), 15)));
  const plain = Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e7;
  return (plain ? String(rounded) : rounded.toExponential()).replace("-", "−");
}

function valueLabel(column, value, difference = 0) {
  return column.levels ? column.levels[value] : formatNumber(value, difference);
}

// A scale has at(value), from 0 to 1, and ticks as [value, label].
function numberScale(values, tickCount, {log = false, label = formatNumber, padding = 0.04} = {}) {
  const warp = log ? Math.log10 : value => value;
  let low = warp(Math.min(...values)), high = warp(Math.max(...values));
  const margin = high > low ? (high - low) * padding : Math.abs(low) / 10 || 1;
  low -= margin;
  high += margin;
  const at = value => (warp(value) - low) / (high - low);
  const ticks = [];
  if (log && high - low >= 1) {
    const leads = high - low < tickCount / 2 ? [1, 3] : [1], stride = Math.ceil((high - low) / tickCount);
    for (let power = Math.floor(low); power <= high; power += stride) {
      for (const lead of leads) ticks.push([lead * 10 ** power, label(lead * 10 ** power, 10 ** power)]);
    }
  } else {
    const [from, to] = log ? [10 ** low, 10 ** high] : [low, high];
    const rough = (to - from) / tickCount, unit = 10 ** Math.floor(Math.log10(rough));
    const step = unit * [1, 2, 5, 10].find(factor => factor * unit >= rough * 0.8);
    for (let i = 0; i <= 2 * tickCount; i++) {
      const value = (Math.ceil(from / step) + i) * step;
      ticks.push([value, label(value, step)]);
    }
  }
  return {at, ticks: ticks.filter(([value]) => at(value) >= 0 && at(value) <= 1)};
}

// levelScale gives each value a band of its own.
function levelScale(values, label) {
  const levels = [...new Set(values)].sort((a, b) => a - b);
  return {at: value => (levels.indexOf(value) + 0.5) / levels.length, band: 1 / levels.length, ticks: levels.map(value => [value, label(value)])};
}

// drawAxes returns functions from values, plus an offset as a share of the axis, to pixels.
function drawAxes(chart, across, up, xTitle, yTitle) {
  const {width, height} = chart.viewBox.baseVal;
  const left = 28 + 6.5 * Math.min(12, Math.max(2, ...up.ticks.map(([, label]) => label.length))), right = width - 12, top = 8, bottom = height - 40;
  const x = (value, offset = 0) => left + (across.at(value) + offset) * (right - left);
  const y = (value, offset = 0) => bottom - (up.at(value) + offset) * (bottom - top);
  for (const [value, label] of up.ticks) {
    shape(chart, "line", {class: "grid", x1: left, x2: right, y1: y(value), y2: y(value)});
    shape(chart, "text", {x: left - 6, y: y(value) + 4, "text-anchor": "end"}, shorten(label, 12));
  }
  const room = (right - left) / across.ticks.length, stride = Math.ceil(24 / room);
  across.ticks.forEach(([value, label], i) => {
    shape(chart, "line", {class: "grid", x1: x(value), x2: x(value), y1: top, y2: bottom});
    if (i % stride === 0) shape(chart, "text", {x: x(value), y: bottom + 15, "text-anchor": "middle"}, across.band ? shorten(label, Math.floor(room * stride / 6.5)) : label);
  });
  shape(chart, "text", {class: "title", x: (left + right) / 2, y: height - 5, "text-anchor": "middle"}, shorten(xTitle, 44));
  shape(chart, "text", {class: "title", transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle"}, shorten(yTitle, 36));
  return {x, y};
}

function polyline(xs, ys) {
  return xs.map((x, i) => `${x.toFixed(1)},${ys[i].toFixed(1)}`).join(" ");
}

// drawCurve joins the points of a numeric cause, and marks each level of a discrete one.
function drawCurve(chart, curve, across, {x, y}) {
  if (across.band) {
    const half = Math.min(across.band * 0.36, 0.1);
    curve.x.forEach((value, i) => {
      const [x1, x2] = [x(value, -half), x(value, half)];
      if (curve.low) shape(chart, "rect", {class: "band", x: x1, width: x2 - x1, y: y(curve.high[i]), height: y(curve.low[i]) - y(curve.high[i])});
      shape(chart, "line", {class: "line", x1, x2, y1: y(curve.y[i]), y2: y(curve.y[i])});
    });
    return;
  }
  const xs = curve.x.map(value => x(value)), heights = values => values.map(value => y(value));
  if (curve.low) {
    shape(chart, "polygon", {class: "band", points: polyline([...xs, ...[...xs].reverse()], heights([...curve.high, ...[...curve.low].reverse()]))});
  }
  shape(chart, "polyline", {class: "line", points: polyline(xs, heights(curve.y))});
}

function outcomeTitle(column, curve) {
  return curve && curve.level !== null ? `share with ${column.name} = ${valueLabel(column, curve.level)}` : column.name;
}

function logTitle(title, log) {
  return log ? title + " (log scale)" : title;
}

// outcomeScale suits a mean: a share, a position among ordered labels, or a number.
function outcomeScale(column, curve, values, log) {
  if (curve && curve.level !== null) {
    const scale = numberScale(values, 5, {label: (value, step) => formatNumber(100 * value, 100 * step) + "%"});
    return {...scale, ticks: scale.ticks.filter(([value]) => value >= 0 && value <= 1.001)};
  }
  if (!column.levels) return numberScale(values, 5, {log, padding: column.discrete ? 0.1 : 0.04});
  const ticks = column.bins.map(value => [value, valueLabel(column, value)]);
  return {...numberScale([...values, ...column.bins], 5, {padding: 0.1}), ticks};
}

function drawScatter(parent, cause, effect, curve) {
  const chart = newChart(parent, Math.min(parent.clientWidth || 346, 560), 290, `Scatter plot of ${effect.name} against ${cause.name}`);
  const isShare = curve && curve.level !== null;
  const points = cause.points.map((x, row) => [x, effect.points[row]]).filter(point => !point.includes(null))
    .map(([x, y]) => [x, isShare ? Number(y === curve.level) : y]);
  const xs = [...points.map(([x]) => x), ...(curve ? curve.x : [])], ys = [...points.map(([, y]) => y), ...(curve ? curve.y : [])];
  if (xs.length === 0) return chart.remove();
  const log = effect.logAxis && Math.min(...ys) > 0;
  const across = cause.discrete ? levelScale(xs, value => valueLabel(cause, value)) : numberScale(xs, 4, {log: cause.logAxis});
  const up = outcomeScale(effect, curve, isShare ? [-0.06, 1.06] : ys, log);
  const axes = drawAxes(chart, across, up, logTitle(cause.name, cause.logAxis), logTitle(outcomeTitle(effect, curve), log));
  // Discrete values are spread out by a low-discrepancy sequence, so that the picture is always the same.
  const jitter = (i, step, width) => ((i * step) % 1 - 0.5) * width;
  const height = effect.discrete ? Math.min(0.12, 0.5 / effect.bins.length) : 0;
  points.forEach(([x, y], i) => shape(chart, "circle", {
    class: "dot", r: 2.1, cx: axes.x(x, jitter(i, 0.7548777, Math.min((across.band || 0) * 0.6, 0.18))), cy: axes.y(y, jitter(i, 0.5698403, height)),
  }));
  if (curve) drawCurve(chart, curve, across, axes);
}

function drawResponse(parent, cause, outcome, curve) {
  const chart = newChart(parent, parent.clientWidth || 640, 300, `Mean of ${outcome.name} when ${cause.name} is set`);
  const across = cause.discrete ? levelScale(curve.x, value => valueLabel(cause, value)) : numberScale(curve.x, parent.clientWidth > 500 ? 7 : 4);
  const up = outcomeScale(outcome, curve, [...curve.low, ...curve.high], false);
  const title = curve.level === null ? "mean " + outcome.name : outcomeTitle(outcome, curve);
  drawCurve(chart, curve, across, drawAxes(chart, across, up, cause.name + " set to", title));
}

function drawHistogram(parent, column) {
  const width = 170, bottom = 74, count = column.real.length, step = width / count;
  const chart = newChart(parent, width, 92, `Real and generated values of ${column.name}`);
  const most = Math.max(...column.real, ...column.generated) || 1, top = share => bottom - (bottom - 3) * share / most;
  const label = (x, anchor, text) => shape(chart, "text", {x, y: bottom + 14, "text-anchor": anchor, "font-size": 10.5}, text);
  const gap = column.discrete ? step * 0.16 : 0;
  column.real.forEach((share, i) => shape(chart, "rect", {class: "real", x: i * step + gap, width: step - 2 * gap + 0.3, y: top(share), height: bottom - top(share)}));
  if (column.discrete) {
    column.generated.forEach((share, i) => {
      shape(chart, "path", {class: "generated", d: `M${i * step + gap},${bottom}V${top(share)}h${step - 2 * gap}V${bottom}`});
      label((i + 0.5) * step, "middle", shorten(valueLabel(column, column.bins[i]), Math.max(2, Math.floor(step / 6))));
    });
    return;
  }
  shape(chart, "path", {class: "generated", d: `M0,${top(column.generated[0])}` + column.generated.map(share => `V${top(share)}h${step}`).join("")});
  const [low, high] = column.ends;
  label(0, "start", formatNumber(low, column.logAxis ? low / 10 : (high - low) / 20));
  label(width, "end", formatNumber(high, (high - low) / 20));
  if (column.logAxis) label(width / 2, "middle", "log scale");
}

// drawMatrix returns the chart and where its cells lie.
function drawMatrix(parent, names, probability) {
  const labels = names.map(name => shorten(name, 18)), d = names.length;
  const margin = 14 + 6.6 * Math.max(...labels.map(label => label.length));
  const cell = Math.min(38, Math.max(13, Math.floor((parent.clientWidth - margin - 8) / d)));
  const chart = newChart(parent, margin + d * cell + 2, margin + d * cell + 2, "Probability matrix");
  shape(chart, "rect", {x: margin, y: margin, width: d * cell, height: d * cell, fill: "#f6f8fa"});
  labels.forEach((label, i) => {
    const start = margin + i * cell, middle = start + cell / 2;
    shape(chart, "text", {x: margin - 6, y: middle + 4, "text-anchor": "end"}, label);
    shape(chart, "text", {transform: `translate(${middle + 4} ${margin - 6}) rotate(-90)`}, label);
    shape(chart, "path", {d: `M${margin},${start}h${d * cell}M${start},${margin}v${d * cell}`, stroke: "#fff"});
    shape(chart, "path", {class: "grid", d: `M${start},${start}l${cell},${cell}`});
  });
  probability.forEach((row, i) => row.forEach((p, j) => {
    if (p < 0.01) return;
    const x = margin + j * cell, y = margin + i * cell;
    shape(chart, "rect", {x: x + 0.5, y: y + 0.5, width: cell - 1, height: cell - 1, fill: "#14589a", opacity: p});
    if (cell >= 28 && p >= 0.1) {
      shape(chart, "text", {x: x + cell / 2, y: y + cell / 2 + 4, "text-anchor": "middle", "font-size": 10.5, style: `fill: ${p > 0.62 ? "#fff" : "#1c2530"}`}, percent(p));
    }
  }));
  return {chart, margin, cell};
}
