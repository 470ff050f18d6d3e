// The graph, which stays in view beside each panel.
import type { VNode } from "preact";
import { bounds, count, signed } from "../shared/format";
import { GraphView, Legend } from "../shared/graph";
import { nodesOf } from "../shared/layout";
import { joins, touches } from "../shared/links";
import type { Pair } from "../shared/types";
import { useWidth } from "../shared/width";
import { type Bench, sayApart, sayArrow, sayNothing } from "./bench";
import { type Changes, useChanges } from "./changes";
import { Select } from "./controls";
import { isKeptApart, tierOf } from "./edits";
import { usePlaces } from "./places";
import type { GraphAnswer } from "./work";

const mostChangesTold = 4;

export function Board({ bench }: { bench: Bench }): VNode {
  const [holder, width] = useWidth();
  const { answer, failure, isCurrent } = bench.graph;
  const hasFailed = failure !== undefined || bench.table.failure !== undefined;
  return (
    <section class={`board ${hasFailed ? "outdated" : ""}`} aria-label="The graph" aria-busy={!isCurrent && !hasFailed}>
      <div class="gauge" ref={holder} />
      {answer && width > 0 ? (
        <Drawing bench={bench} graph={answer} width={width} />
      ) : (
        <p class={hasFailed ? "empty" : "empty working"}>
          {hasFailed ? "There is no graph yet. See Columns." : "Discovering the graph…"}
        </p>
      )}
    </section>
  );
}

function Drawing({ bench, graph, width }: { bench: Bench; graph: GraphAnswer; width: number }): VNode {
  const { selection, work } = bench;
  const { places, move, tidy } = usePlaces(bench, graph, width);
  const changes = useChanges(graph);
  const names = nodesOf(graph);
  const nodes = selection.map((name) => names.indexOf(name)).filter((node) => node >= 0);
  const chosen: Pair | null = nodes.length === 2 ? [nodes[0], nodes[1]] : null;
  const picked = nodes.length === 1 ? nodes[0] : null;
  const forbidden = (work.knowledge.forbidden ?? [])
    .filter(({ from, to }) => from < to && isKeptApart(work, from, to))
    .map(({ from, to }): Pair => [names.indexOf(from), names.indexOf(to)])
    .filter((pair) => !graph.links.some((link) => joins(link, pair)));
  // One factor behind all columns would bury the graph in arcs.
  const suspects =
    picked === null
      ? graph.suspects.slice(0, Math.max(3, names.length / 4))
      : graph.suspects.filter((pair) => touches(pair, picked));

  const pick = (node: number, isSecond: boolean) => {
    const isPair = isSecond && picked !== null && picked !== node && Math.max(picked, node) < graph.variables.length;
    if (isPair) bench.select([names[picked], names[node]]);
    else bench.select(node === picked ? [] : [names[node]]);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") bench.select([]);
    if (!chosen || event.ctrlKey || event.metaKey || event.altKey) return;
    const link = graph.links.find((other) => joins(other, chosen));
    if (link?.lags) return;
    const [from, to] = (link ? [link.from, link.to] : chosen).map((node) => names[node]);
    const actions: Partial<Record<string, () => void>> = {
      c: () => sayArrow(bench, from, to),
      r: () => sayArrow(bench, to, from),
      x: () => sayApart(bench, from, to),
      delete: () => sayApart(bench, from, to),
      d: () => sayNothing(bench, from, to),
    };
    actions[event.key.toLowerCase()]?.();
  };
  return (
    <>
      <Tools bench={bench} graph={graph} tidy={tidy} />
      <News bench={bench} changes={changes} />
      <div
        class="canvas"
        onKeyDown={onKeyDown}
        onClick={(event) => (event.target as Element).closest("[role=button]") ?? bench.select([])}
      >
        <GraphView
          {...{ graph, places, width, suspects, forbidden, chosen, picked }}
          links={graph.links}
          changed={changes?.links}
          effect={bench.effect?.isCurrent ? bench.effect.answer : null}
          noteOf={(name) => (tierOf(work, name) < 0 ? "" : `tier ${tierOf(work, name) + 1}`)}
          onChoose={([from, to]) => bench.select([names[from], names[to]])}
          onPick={pick}
          onMove={move}
        />
      </div>
      <Legend links={graph.links} hasSuspects={suspects.length > 0} />
    </>
  );
}

function Tools({ bench, graph, tidy }: { bench: Bench; graph: GraphAnswer; tidy?: () => void }): VNode {
  const { focus, effect } = bench;
  const undecided = graph.links.filter((link) => !link.decided).length;
  const contrast =
    effect?.answer?.contrasts.length === 1 && !effect.failure && effect.answer.identification.strategy !== "none"
      ? effect.answer.contrasts[0]
      : null;
  return (
    <div class="tools row">
      <strong id="tally">
        {count(graph.links.length, "link")}
        {undecided > 0 && <span class="muted">, {undecided} undecided</span>}
      </strong>
      {contrast && bench.tab !== "Effect" && (
        <button type="button" class={`pill ${effect?.isCurrent ? "" : "stale"}`} onClick={() => bench.setTab("Effect")}>
          {effect?.answer?.cause} on {effect?.answer?.outcome}: <strong>{signed(contrast.estimate)}</strong> (
          {bounds(contrast)})
        </button>
      )}
      <span class="spacer" />
      <Select
        isBare
        label="Focus on"
        none="Whole graph"
        value={focus?.name}
        options={graph.variables.map((name) => [name, `Around ${name}`])}
        onChange={(name) => bench.setFocus(name ? { name, steps: focus?.steps ?? 1 } : null)}
      />
      {focus ? (
        <Select
          isBare
          label="How far around"
          value={String(focus.steps)}
          options={[1, 2, 3].map((steps) => [String(steps), `within ${count(steps, "link")}`])}
          onChange={(steps) => bench.setFocus({ ...focus, steps: Number(steps) })}
        />
      ) : (
        <button type="button" title="Lay the graph out afresh, with causes above their effects" onClick={tidy}>
          Tidy
        </button>
      )}
    </div>
  );
}

function News({ bench, changes }: { bench: Bench; changes?: Changes }): VNode {
  const texts = changes?.texts ?? [];
  const more = texts.length > mostChangesTold ? `; and ${texts.length - mostChangesTold} more` : "";
  const outcome =
    texts.length > 0 ? `In the graph: ${texts.slice(0, mostChangesTold).join("; ")}${more}.` : "No other link changed.";
  return (
    <p id="news" class="note" role="status" title={texts.join("\n")}>
      {bench.news ? (
        <span class="said">{bench.news}. </span>
      ) : (
        "Choose a link to confirm, reverse or forbid it, or a column to say more of it."
      )}
      {bench.news && changes && bench.graph.isCurrent && outcome}
    </p>
  );
}
