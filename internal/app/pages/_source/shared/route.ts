// How a line runs between two nodes whose places are fixed.
import type { Point } from "./layout";

export interface Box extends Point {
  width: number;
  height: number;
}

/** The four control points of a cubic curve. */
export type Route = Point[];

/** How far each of the two inner control points is pushed aside, flattest first. */
const bows = [0, 1, 2, 3.2, 4.6, 6.5].flatMap((bow) =>
  (bow === 0 ? [1] : [1, -1]).flatMap((side) => [
    [side * bow, side * bow],
    [side * bow * 1.4, 0],
    [0, side * bow * 1.4],
  ]),
);
const samples = Array.from({ length: 19 }, (_, i) => (i + 1) / 20);

export function along(route: Route, t: number): Point {
  const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
  const sum = (axis: "x" | "y") => route.reduce((total, point, i) => total + weights[i] * point[axis], 0);
  return { x: sum("x"), y: sum("y") };
}

function isNear(box: Box, point: Point, x: number, y: number): boolean {
  return Math.abs(point.x - box.x) < box.width / 2 + x && Math.abs(point.y - box.y) < box.height / 2 + y;
}

function border(box: Box, towards: Point): Point {
  const [dx, dy] = [towards.x - box.x, towards.y - box.y];
  const share = 1 / Math.max(Math.abs(dx) / (box.width / 2 + 2), Math.abs(dy) / (box.height / 2 + 2), 1e-9);
  return { x: box.x + dx * share, y: box.y + dy * share };
}

/** Of a few bows, the flattest that crosses the fewest boxes and stays in the picture. A bent one is never straight. */
export function routeBetween(a: Box, b: Box, boxes: Box[], size: Point, isBent: boolean): Route {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const length = Math.hypot(dx, dy) || 1;
  const unit = (16 + length / 24) / length;
  const [start, end] = [border(a, b), border(b, a)];
  const control = (t: number, bow: number) => ({
    x: start.x + t * (end.x - start.x) - dy * bow * unit,
    y: start.y + t * (end.y - start.y) + dx * bow * unit,
  });
  const isFault = (point: Point) =>
    point.x < 2 ||
    point.y < 2 ||
    point.x > size.x - 2 ||
    point.y > size.y - 2 ||
    boxes.some((box) => box !== a && box !== b && isNear(box, point, 7, 5));
  let [best, fewest]: [Route, number] = [[], Infinity];
  for (const [first, second] of isBent ? bows.slice(3) : bows.slice(2)) {
    const [p, q] = [control(1 / 3, first), control(2 / 3, second)];
    const route = [border(a, p), p, q, border(b, q)];
    const faults = samples.filter((t) => isFault(along(route, t))).length;
    if (faults < fewest) [best, fewest] = [route, faults];
    if (faults === 0) break;
  }
  return best;
}

/** Finds a spot on the route that hides none of the taken boxes, and takes it. */
export function labelSpot(route: Route, width: number, taken: Box[]): Point | undefined {
  const height = 14;
  const spot = [0.5, 0.4, 0.6, 0.3, 0.7, 0.22]
    .map((t) => along(route, t))
    .find((point) => !taken.some((box) => isNear(box, point, width / 2, height / 2)));
  if (spot) taken.push({ ...spot, width, height });
  return spot;
}

/** The curve as an SVG path, and the triangle of its head. The path stops short of a head, which keeps the tip sharp. */
export function outline(route: Route, head: number): { path: string; head: string } {
  const [start, p, q, end] = route;
  const angle = Math.atan2(end.y - q.y, end.x - q.x);
  const back = (turn: number, by: number) => ({
    x: end.x - by * Math.cos(angle + turn),
    y: end.y - by * Math.sin(angle + turn),
  });
  const list = (...points: Point[]) => points.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");
  return {
    path: `M${list(start)}C${list(p, q, back(0, 0.8 * head))}`,
    head: list(end, back(0.4, head), back(-0.4, head)),
  };
}
