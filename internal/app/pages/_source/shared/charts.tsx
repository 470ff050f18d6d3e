// Pictures of columns and of curves.
import type { VNode } from "preact";
import { cell, figure, shorten } from "./format";
import { type Axis, Frame, levelAxis, numberAxis, type ToPixels } from "./frame";
import type { Column, Curve } from "./types";

export function outcomeTitle(column: Column, level: number | null): string {
  return level === null ? column.name : `share with ${column.name} = ${cell(column, level)}`;
}

/** Suits a mean: a share, a position among ordered labels, or a number. */
function outcomeAxis(column: Column, level: number | null, values: number[], isLog: boolean): Axis {
  const title = outcomeTitle(column, level);
  if (level !== null) {
    const axis = numberAxis(title, values);
    const shares = (n: number) => axis.ticks(n).filter(([value]) => value >= 0 && value <= 1);
    return { ...axis, ticks: (n) => shares(n).map(([value]) => [value, `${figure(100 * value)}%`]) };
  }
  if (!column.levels) return numberAxis(title, values, isLog, column.discrete ? 0.1 : 0.05);
  const axis = numberAxis(title, [...values, ...column.bins], false, 0.1);
  return { ...axis, ticks: () => column.bins.map((value) => [value, cell(column, value)]) };
}

/** Joins the points of a numeric cause, and marks each level of a discrete one. */
export function curveMarks({ x: doses, y: means, low, high }: Curve, across: Axis, x: ToPixels, y: ToPixels): VNode {
  if (across.band) {
    const half = Math.min(across.band * 0.36, 0.1);
    const marks = doses.map((dose, i) => {
      const [x1, x2] = [x(dose, -half), x(dose, half)];
      return (
        <g key={dose}>
          {low && high && <rect class="band" x={x1} width={x2 - x1} y={y(high[i])} height={y(low[i]) - y(high[i])} />}
          <line class="line" x1={x1} x2={x2} y1={y(means[i])} y2={y(means[i])} />
        </g>
      );
    });
    return <g>{marks}</g>;
  }
  const points = (heights: number[]) => heights.map((height, i) => `${x(doses[i])},${y(height)}`);
  return (
    <g>
      {low && high && <polygon class="band" points={[...points(high), ...points(low).reverse()].join(" ")} />}
      <polyline class="line" points={points(means).join(" ")} />
    </g>
  );
}

export function Scatter({
  cause,
  effect,
  curve,
  height = 270,
}: {
  cause: Column;
  effect: Column;
  curve?: Curve;
  height?: number;
}): VNode | null {
  const level = curve?.level ?? null;
  const points = cause.points.flatMap((x, row) => {
    const y = effect.points[row];
    return x === null || y === null ? [] : [[x, level === null ? y : Number(y === level)]];
  });
  const xs = [...points.map(([x]) => x), ...(curve?.x ?? [])];
  const ys = [...points.map(([, y]) => y), ...(curve?.y ?? [])];
  if (xs.length === 0) return null;
  const across = cause.discrete
    ? levelAxis(cause.name, xs, (value) => cell(cause, value))
    : numberAxis(cause.name, xs, cause.log_axis);
  const up = outcomeAxis(effect, level, level === null ? ys : [-0.06, 1.06], effect.log_axis);
  // Discrete values are spread out by a low-discrepancy sequence, so that the picture is always the same.
  const jitter = (i: number, step: number, width: number) => (((i * step) % 1) - 0.5) * width;
  const width = Math.min((across.band ?? 0) * 0.6, 0.18);
  const depth = effect.discrete ? Math.min(0.12, 0.5 / effect.bins.length) : 0;
  return (
    <Frame label={`Scatter plot of ${effect.name} against ${cause.name}`} across={across} up={up} height={height}>
      {(x, y) => (
        <>
          {points.map(([a, b], i) => (
            <circle class="dot" r={2.1} cx={x(a, jitter(i, 0.7548777, width))} cy={y(b, jitter(i, 0.5698403, depth))} />
          ))}
          {curve && curveMarks(curve, across, x, y)}
        </>
      )}
    </Frame>
  );
}

/** The mean of an outcome as a cause is set to each value. */
export function Response({ cause, outcome, curve }: { cause: Column; outcome: Column; curve: Curve }): VNode {
  const title = `${cause.name} set to`;
  const across = cause.discrete ? levelAxis(title, curve.x, (value) => cell(cause, value)) : numberAxis(title, curve.x);
  const up = outcomeAxis(outcome, curve.level, [...curve.y, ...(curve.low ?? []), ...(curve.high ?? [])], false);
  return (
    <Frame label={`Mean of ${outcome.name} when ${cause.name} is set`} across={across} up={up}>
      {(x, y) => curveMarks(curve, across, x, y)}
    </Frame>
  );
}

/** A column's shape, outlined by that of the generated rows if it has any. */
export function Histogram({ column, width, height }: { column: Column; width: number; height: number }): VNode {
  const { real, generated, discrete } = column;
  const [bottom, step] = [height - 17, width / real.length];
  const most = Math.max(...real, ...(generated ?? [])) || 1;
  const top = (share: number) => bottom - ((bottom - 3) * share) / most;
  const gap = discrete ? step * 0.16 : 0;
  const outline = generated?.map((share, i) =>
    discrete
      ? `M${i * step + gap},${bottom}V${top(share)}h${step - 2 * gap}V${bottom}`
      : `${i === 0 ? `M0,${top(share)}` : ""}V${top(share)}h${step}`,
  );
  const labels: [number, string, string][] = discrete
    ? column.bins.map((bin, i) => [(i + 0.5) * step, "middle", shorten(cell(column, bin), Math.floor(step / 6.5))])
    : [
        [0, "start", cell(column, column.ends[0])],
        [width / 2, "middle", column.log_axis ? "log" : ""],
        [width, "end", cell(column, column.ends[1])],
      ];
  return (
    <svg
      class="chart"
      width={width}
      height={height}
      role="img"
      aria-label={`Values of ${column.name}: ${column.range}`}
    >
      {real.map((share, i) => (
        <rect
          class="real"
          x={i * step + gap}
          width={step - 2 * gap + 0.3}
          y={top(share)}
          height={bottom - top(share)}
        />
      ))}
      {outline && <path class="generated" d={outline.join("")} />}
      {labels.map(([x, anchor, text]) => (
        <text x={x} y={height - 3} text-anchor={anchor}>
          {text}
        </text>
      ))}
    </svg>
  );
}
