import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { percent, shorten } from "../shared/format";
import { describePair, isStated } from "../shared/links";
import { arrowSteps } from "../shared/roving";
import type { Graph, Link, Pair } from "../shared/types";
import { useWidth } from "../shared/width";

interface Props {
  graph: Graph;
  marked: Link[];
  onOpen: (pair: Pair) => void;
}

export function Matrix({ graph, marked, onOpen }: Props): VNode {
  const [holder, width] = useWidth();
  const [at, setAt] = useState<Pair | null>(null);
  const cursor = useRef<SVGRectElement>(null);
  const d = graph.variables.length;
  const labels = graph.variables.map((name) => shorten(name, width < 420 ? 11 : 18));
  const margin = 14 + 6.6 * Math.max(...labels.map((label) => label.length));
  const cell = Math.min(38, Math.max(13, Math.floor((width - margin - 10) / d)));
  const start = (i: number) => margin + i * cell;
  const size = start(d) + 2;

  const cells = useMemo(() => {
    const links = new Map(marked.map((link) => [link.from * d + link.to, link]));
    return graph.probability.flatMap((row, i) =>
      row.map((p, j) => {
        const link = links.get(i * d + j);
        const isMarked = link !== undefined || links.get(j * d + i)?.decided === false;
        if (p < 0.01 && !link) return null;
        const isGiven = link !== undefined && isStated(link);
        return (
          <g
            key={i * d + j}
            class={`cell ${link ? "marked" : ""} ${isMarked ? "linked" : ""} ${isGiven ? "stated" : ""}`}
          >
            <rect x={start(j) + 0.5} y={start(i) + 0.5} width={cell - 1} height={cell - 1} fill-opacity={p} />
            {cell >= 28 && p >= 0.1 && (
              <text x={start(j + 0.5)} y={start(i + 0.5) + 4} class={isMarked && p > 0.62 ? "light" : ""}>
                {isGiven ? "✓" : percent(p)}
              </text>
            )}
          </g>
        );
      }),
    );
  }, [graph, marked, margin, cell]);

  useLayoutEffect(() => {
    if (holder.current?.querySelector(":focus-visible"))
      cursor.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [at]);

  const within = (i: number) => Math.min(Math.max(i, 0), d - 1);
  const cellAt = (event: MouseEvent): Pair => {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const index = (offset: number) => within(Math.floor((offset - margin) / cell));
    return [index(event.clientY - box.top), index(event.clientX - box.left)];
  };
  const open = (pair: Pair) => pair[0] !== pair[1] && onOpen(pair);
  const onKeyDown = (event: KeyboardEvent) => {
    const [row, column] = at ?? [0, 0];
    const step = arrowSteps[event.key];
    if (step) setAt([within(row + step[1]), within(column + step[0])]);
    else if (event.key === "Enter" || event.key === " ") open([row, column]);
    else return;
    event.preventDefault();
  };
  const readout = at && at[0] !== at[1] ? describePair(graph, at) : null;

  return (
    <>
      <div id="matrix-chart" class="scroll" ref={holder}>
        <svg
          class="chart"
          width={size}
          height={size}
          viewBox={`0 0 ${size} ${size}`}
          tabindex={0}
          role="application"
          aria-label="Probability matrix"
          onPointerMove={(event) => setAt(cellAt(event))}
          onClick={(event) => open(cellAt(event))}
          onKeyDown={onKeyDown}
        >
          <rect x={margin} y={margin} width={d * cell} height={d * cell} fill="#f6f8fa" />
          {labels.map((label, i) => (
            <g key={i}>
              <text x={margin - 6} y={start(i + 0.5) + 4} text-anchor="end">
                {label}
              </text>
              <text transform={`translate(${start(i + 0.5) + 4} ${margin - 6}) rotate(-90)`}>{label}</text>
              <path d={`M${margin},${start(i)}h${d * cell}M${start(i)},${margin}v${d * cell}`} stroke="#fff" />
              <path class="grid" d={`M${start(i)},${start(i)}l${cell},${cell}`} />
            </g>
          ))}
          {cells}
          {at && (
            <rect
              ref={cursor}
              class="cursor screen-only"
              x={start(at[1])}
              y={start(at[0])}
              width={cell}
              height={cell}
            />
          )}
        </svg>
      </div>
      <p id="matrix-readout" class="note screen-only" aria-live="polite">
        {readout
          ? `${readout.title}. ${readout.odds}`
          : "Point at a cell, or use the arrow keys. Click or Enter plots the pair."}
      </p>
    </>
  );
}
