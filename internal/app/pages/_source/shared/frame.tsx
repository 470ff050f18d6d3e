import { scaleLinear, scaleLog } from "d3-scale";
import type { ComponentChildren, VNode } from "preact";
import { figure, precise, shorten } from "./format";
import { useWidth } from "./width";

/** Takes a value to its share of an axis, from 0 to 1. */
export interface Axis {
  title: string;
  at: (value: number) => number;
  ticks: (count: number) => [value: number, label: string][];
  /** The share that each value of a discrete axis has. */
  band?: number;
}

export function numberAxis(title: string, values: number[], isLog = false, padding = 0.05): Axis {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  if (isLog && least > 0 && most > 10 * least) {
    const scale = scaleLog([least / 1.1, most * 1.1], [0, 1]);
    const ticks = (count: number) => scale.ticks(count).filter((value) => scale.tickFormat(count)(value) !== "");
    return { title: `${title} (log scale)`, at: scale, ticks: (n) => ticks(n).map((value) => [value, figure(value)]) };
  }
  const margin = most > least ? (most - least) * padding : Math.abs(least) / 10 || 1;
  const scale = scaleLinear([least - margin, most + margin], [0, 1]);
  const spacing = (most - least + 2 * margin) / 100;
  return { title, at: scale, ticks: (count) => scale.ticks(count).map((value) => [value, precise(value, spacing)]) };
}

export function levelAxis(title: string, values: number[], label: (value: number) => string): Axis {
  const levels = [...new Set(values)].sort((a, b) => a - b);
  return {
    title,
    band: 1 / levels.length,
    at: (value) => (levels.indexOf(value) + 0.5) / levels.length,
    ticks: () => levels.map((value) => [value, label(value)]),
  };
}

/** Takes a value, and an offset as a share of its axis, to pixels. */
export type ToPixels = (value: number, offset?: number) => number;

interface Props {
  label: string;
  across: Axis;
  up: Axis;
  height?: number;
  children: (x: ToPixels, y: ToPixels) => ComponentChildren;
}

const letterWidth = 6.6;

/** A chart's axes and grid, as wide as there is room. */
export function Frame({ label, across, up, height = 240, children }: Props): VNode {
  const [holder, width] = useWidth();
  const upTicks = up.ticks(4);
  const left = 28 + letterWidth * Math.min(12, Math.max(2, ...upTicks.map(([, text]) => text.length)));
  const [right, top, bottom] = [width - 14, 8, height - 40];
  const x: ToPixels = (value, offset = 0) => left + (across.at(value) + offset) * (right - left);
  const y: ToPixels = (value, offset = 0) => bottom - (up.at(value) + offset) * (bottom - top);
  const acrossTicks = across.ticks(Math.max(2, Math.floor((right - left) / 90)));
  const room = (right - left) / acrossTicks.length;
  const stride = Math.ceil(26 / room);
  return (
    <div ref={holder} class="frame" style={{ height: `${height}px` }}>
      {width > 0 && (
        <svg
          class="chart"
          width={width}
          height={height}
          role="img"
          aria-label={label}
          viewBox={`0 0 ${width} ${height}`}
        >
          {upTicks.map(([value, text]) => (
            <g key={value}>
              <line class="grid" x1={left} x2={right} y1={y(value)} y2={y(value)} />
              <text x={left - 6} y={y(value) + 4} text-anchor="end">
                {shorten(text, 12)}
              </text>
            </g>
          ))}
          {acrossTicks.map(([value, text], i) => (
            <g key={value}>
              <line class="grid" x1={x(value)} x2={x(value)} y1={top} y2={bottom} />
              <text x={x(value)} y={bottom + 15} text-anchor="middle">
                {i % stride === 0 && (across.band ? shorten(text, Math.floor((room * stride) / letterWidth)) : text)}
              </text>
            </g>
          ))}
          <text class="title" x={(left + right) / 2} y={height - 5}>
            {shorten(across.title, 42)}
          </text>
          <text class="title" transform={`translate(12 ${(top + bottom) / 2}) rotate(-90)`}>
            {shorten(up.title, Math.floor(height / 8))}
          </text>
          {children(x, y)}
        </svg>
      )}
    </div>
  );
}
