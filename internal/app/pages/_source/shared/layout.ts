// Where a graph's nodes go.
import { Graph as Layers, layout } from "@dagrejs/dagre";
import { shorten } from "./format";
import type { Graph, Pair } from "./types";

export interface Point {
  x: number;
  y: number;
}

/** The centres of nodes, by name. */
export type Places = ReadonlyMap<string, Point>;

export const nodeHeight = 30;
const margin = 22;
const gap = 14;
/** Layering slows sharply with the edges, so only the strongest take part. */
const mostLayeredEdges = 140;

const ruler = document.createElement("canvas").getContext("2d");

export function nodeLabel(name: string): string {
  return shorten(name, 22);
}

export function nodeWidth(name: string): number {
  if (!ruler) return 8 * name.length + 20;
  ruler.font = "500 13.5px system-ui, sans-serif";
  return Math.max(46, Math.ceil(ruler.measureText(nodeLabel(name)).width) + 20);
}

/** The names of a graph's nodes: its columns, and then its latent causes. */
export function nodesOf(graph: Graph): string[] {
  return [...graph.variables, ...graph.latent.map((latent, i) => latent.name || `hidden cause ${i + 1}`)];
}

export function latentArrows(graph: Graph): Pair[] {
  return graph.latent.flatMap((latent, i) => latent.effects.map((to): Pair => [graph.variables.length + i, to]));
}

/** Lays nodes out in layers with causes first, and those without a link last. */
export function arrange(graph: Graph, width: number, isShown: (node: number) => boolean = () => true): Places {
  const names = nodesOf(graph);
  const links = graph.links.filter((link) => !link.spare).map((link): Pair => [link.from, link.to]);
  const arrows = [...latentArrows(graph), ...links].filter((ends) => ends.every(isShown)).slice(0, mostLayeredEdges);
  const linked = new Set(arrows.flat());
  const layers = new Layers<object, { width: number; height: number; x?: number; y?: number }, object>();
  layers.setGraph({ nodesep: 24, edgesep: 14 });
  for (const node of linked) layers.setNode(String(node), { width: nodeWidth(names[node]), height: nodeHeight });
  for (const [from, to] of arrows) layers.setEdge(String(from), String(to), {});
  layout(layers);
  const places = new Map<string, Point>();
  names.forEach((name, node) => {
    if (!isShown(node)) return;
    const { x = 0, y = 1e6 } = linked.has(node) ? layers.node(String(node)) : {};
    places.set(name, { x, y });
  });
  return pack(places, width);
}

/** Leaves places as they are unless they are too wide. */
export function fit(places: Places, width: number): Places {
  return [...places].some(([name, { x }]) => x + nodeWidth(name) / 2 > width) ? pack(places, width) : places;
}

/** Keeps the order of the layers, and that within each, but wraps them to a width. */
function pack(places: Places, width: number): Places {
  const room = width - 2 * margin;
  const layerOf = (point: Point) => Math.round(point.y / nodeHeight);
  const ordered = [...places].sort(([, a], [, b]) => layerOf(a) - layerOf(b) || a.x - b.x);
  const rows: { names: string[]; layer: number; used: number }[] = [];
  for (const [name, point] of ordered) {
    let row = rows.at(-1);
    if (row?.layer !== layerOf(point) || row.used + nodeWidth(name) > room) {
      row = { names: [], layer: layerOf(point), used: 0 };
      rows.push(row);
    }
    row.names.push(name);
    row.used += nodeWidth(name) + gap;
  }
  const xs = ordered.map(([, { x }]) => x);
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  const stretch = Math.min(1.8, (room - 90) / (right - left || 1));
  const rowHeight = Math.min(96, Math.max(58, 540 / rows.length));
  const packed = new Map<string, Point>();
  rows.forEach((row, r) => {
    const wanted = row.names.map((name) => width / 2 + ((places.get(name)?.x ?? 0) - (left + right) / 2) * stretch);
    const isWrapped = rows.some((other) => other !== row && other.layer === row.layer);
    const even = row.names.map((_, i) => margin + (room * (i + 0.5)) / row.names.length);
    const centres = separate(isWrapped ? even : wanted, row.names.map(nodeWidth), width);
    const y = Math.round(margin + nodeHeight / 2 + r * rowHeight);
    row.names.forEach((name, i) => packed.set(name, { x: Math.round(centres[i]), y }));
  });
  return packed;
}

/** Pushes a row's nodes apart, and then back inside the margins. */
function separate(wanted: number[], widths: number[], width: number): number[] {
  const centres = [...wanted];
  let edge = margin;
  widths.forEach((own, i) => {
    centres[i] = Math.max(centres[i], edge + own / 2);
    edge = centres[i] + own / 2 + gap;
  });
  edge = width - margin;
  for (let i = widths.length - 1; i >= 0; i--) {
    centres[i] = Math.min(centres[i], edge - widths[i] / 2);
    edge = centres[i] - widths[i] / 2 - gap;
  }
  return centres;
}

/** Gives each node that lacks a place the free spot nearest its neighbours. The others do not move. */
export function complete(
  graph: Graph,
  known: Places,
  width: number,
  isShown: (node: number) => boolean = () => true,
): Places {
  const names = nodesOf(graph);
  const places = new Map([...known].filter(([name]) => names.includes(name)));
  if (places.size === 0) return arrange(graph, width, isShown);
  const arrows = [...latentArrows(graph), ...graph.links.map((link): Pair => [link.from, link.to])];
  names.forEach((name, node) => {
    if (places.has(name) || !isShown(node)) return;
    const neighbours = arrows.filter((ends) => ends.includes(node)).flatMap((ends) => [...ends]);
    const near = neighbours.flatMap((other) => places.get(names[other]) ?? []);
    places.set(name, freeSpot(places, nodeWidth(name), near, width));
  });
  return places;
}

function freeSpot(places: Places, own: number, near: Point[], width: number): Point {
  const taken = [...places].map(([name, point]) => ({ ...point, reach: (nodeWidth(name) + own) / 2 + 4 * gap }));
  const bottom = Math.max(...taken.map(({ y }) => y)) + 2 * nodeHeight;
  let [best, least] = [{ x: width / 2, y: bottom }, Infinity];
  for (let y = margin + nodeHeight / 2; y <= bottom; y += nodeHeight) {
    for (let x = margin + own / 2; x < width - margin - own / 2; x += nodeHeight) {
      if (taken.some((other) => Math.abs(other.x - x) < other.reach && Math.abs(other.y - y) < 1.5 * nodeHeight))
        continue;
      const cost = near.reduce((sum, other) => sum + (other.x - x) ** 2 + (other.y - 2 * nodeHeight - y) ** 2, 0);
      if (cost < least) [best, least] = [{ x, y }, cost];
    }
  }
  return best;
}
