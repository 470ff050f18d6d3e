// The question whose answer would help most.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count, percent, signed } from "../shared/format";
import type { Effect } from "../shared/types";
import { type Bench, sayApart, sayArrow } from "./bench";
import { isSpokenOf } from "./edits";
import type { GraphAnswer } from "./work";

interface Inquiry {
  from: string;
  to: string;
  why: string;
}

/** The edges on which the effect turns, by its standard deviation over the two answers: |with − without|·√(p(1−p)). */
function ofEffect(effect: Effect): Inquiry[] {
  const sway = (edge: Effect["pivotal_edges"][number]) =>
    Math.abs(edge.with - edge.without) * Math.sqrt(edge.probability * (1 - edge.probability));
  return effect.pivotal_edges
    .toSorted((a, b) => sway(b) - sway(a))
    .map((edge) => ({
      ...edge,
      why: `The effect of ${effect.cause} on ${effect.outcome} turns on it: ${signed(edge.with)} if ${edge.from} → ${edge.to}, and ${signed(edge.without)} if not.`,
    }));
}

function ofGraph(graph: GraphAnswer): Inquiry[] {
  return graph.questions.map(({ from, to, settles }) => ({
    from: graph.variables[from],
    to: graph.variables[to],
    why: `The data cannot tell which way it runs.${settles >= 0.5 ? ` Your answer should settle about ${count(Math.round(settles), "more link")}.` : ""}`,
  }));
}

export function NextQuestion({ bench, graph }: { bench: Bench; graph: GraphAnswer }): VNode {
  const [skipped, setSkipped] = useState<string[]>([]);
  const keyOf = ({ from, to }: Inquiry) => JSON.stringify([from, to].sort());
  const effect = bench.effect?.isCurrent ? bench.effect.answer : undefined;
  const open = [...(effect ? ofEffect(effect) : []), ...ofGraph(graph)].filter(
    ({ from, to }) => !isSpokenOf(bench.work, from, to),
  );
  const next = open.find((inquiry) => !skipped.includes(keyOf(inquiry)));
  if (!next) {
    return (
      <section id="next" class="card">
        <h2 class="kicker">Next question</h2>
        <p>
          {open.length > 0
            ? "You have skipped all that is open."
            : "No link is undecided. The arrows are still hypotheses: correct any that you know to be wrong."}
        </p>
        <button type="button" onClick={() => (open.length > 0 ? setSkipped([]) : bench.setTab("Effect"))}>
          {open.length > 0 ? "Ask again" : "Ask for an effect"}
        </button>
      </section>
    );
  }
  const { from, to, why } = next;
  const way = (cause: string, effect: string) => (
    <button type="button" onClick={() => sayArrow(bench, cause, effect)}>
      {cause} → {effect}{" "}
      <small>
        {percent(graph.probability[graph.variables.indexOf(cause)]?.[graph.variables.indexOf(effect)] ?? 0)}
      </small>
    </button>
  );
  return (
    <section id="next" class="card">
      <h2 class="kicker">Next question</h2>
      <div aria-live="polite">
        <h3>
          Does {from} cause {to}, or the reverse?
        </h3>
        <p class="note">{why}</p>
      </div>
      <div class="choices">
        {way(from, to)}
        {way(to, from)}
      </div>
      <div class="row">
        <button type="button" onClick={() => sayApart(bench, from, to)}>
          Neither
        </button>
        <button type="button" onClick={() => setSkipped([...skipped, keyOf(next)])}>
          I don’t know
        </button>
        <button type="button" class="link" onClick={() => bench.select([from, to])}>
          Show the pair
        </button>
      </div>
    </section>
  );
}
