// What can be said of the chosen pair, column or hidden cause.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Histogram, Scatter } from "../shared/charts";
import { count } from "../shared/format";
import { nodesOf } from "../shared/layout";
import { describePair, linkName, touches } from "../shared/links";
import type { Column } from "../shared/types";
import { askAbout, type Bench, sayApart, sayArrow, sayNothing } from "./bench";
import { Adder, Text, Ticks } from "./controls";
import { hasArrow, isKeptApart, isSpokenOf, unusedName, withLatent, without } from "./edits";
import { TierSelect } from "./knowledge";
import type { GraphAnswer, Latent } from "./work";

interface Props {
  bench: Bench;
  graph: GraphAnswer;
}

export function Inspector({ bench, graph }: Props): VNode | null {
  const [first, second] = bench.selection.map((name) =>
    bench.columns.find((column) => column.name === name && graph.variables.includes(name)),
  );
  const latent = bench.work.latent?.find(({ name }) => name === bench.selection[0]);
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    card.current?.parentElement?.scrollTo({ top: 0 });
    // The button that led here may be gone.
    if (document.activeElement === document.body) card.current?.focus({ preventScroll: true });
  }, [bench.selection]);
  if (!first && !latent) return null;
  return (
    <section id="inspector" class="card" ref={card} tabindex={-1} aria-label="The selection">
      <button type="button" class="remove" aria-label="Close" onClick={() => bench.select([])}>
        ×
      </button>
      {latent && <OfLatent bench={bench} graph={graph} latent={latent} />}
      {first &&
        (second ? (
          <OfPair bench={bench} graph={graph} a={first} b={second} />
        ) : (
          <OfColumn bench={bench} graph={graph} column={first} />
        ))}
    </section>
  );
}

function Choice({
  isOn,
  onClick,
  children,
}: {
  isOn: boolean;
  onClick: () => void;
  children: ComponentChildren;
}): VNode {
  return (
    <button type="button" aria-pressed={isOn} onClick={() => isOn || onClick()}>
      {children}
    </button>
  );
}

function OfPair({ bench, graph, a, b }: Props & { a: Column; b: Column }): VNode {
  const { work } = bench;
  const { title, odds, link } = describePair(graph, [graph.variables.indexOf(a.name), graph.variables.indexOf(b.name)]);
  const isApart = isKeptApart(work, a.name, b.name);
  const way = (from: string, to: string) => {
    const verb = !link?.decided ? "" : graph.variables[link.from] === from ? "confirm" : "reverse";
    const isOn = hasArrow(work.knowledge.required, from, to);
    return (
      <Choice isOn={isOn} onClick={() => sayArrow(bench, from, to)}>
        {from} → {to} <small>{isOn ? "you said so" : link ? verb : "add"}</small>
      </Choice>
    );
  };
  const addLatent = () => {
    const name = unusedName([...nodesOf(graph), ...(work.latent ?? []).map((other) => other.name)]);
    bench.edit(`You added a hidden cause of ${a.name} and ${b.name}`, (said) =>
      withLatent(said, name, { name, effects: [a.name, b.name] }),
    );
    bench.select([name]);
  };
  return (
    <>
      <h3>{title}</h3>
      <p class="note">{isApart && !link ? "You said that neither causes the other directly." : odds}</p>
      {work.reading.time && <p class="note">An arrow that you state lies within one step of time.</p>}
      <div class="choices">
        {way(a.name, b.name)}
        {way(b.name, a.name)}
        <Choice isOn={isApart} onClick={() => sayApart(bench, a.name, b.name)}>
          No direct link <small>{isApart ? "you said so" : "forbid"}</small>
        </Choice>
      </div>
      <div class="row">
        <button type="button" onClick={addLatent}>
          Add a hidden cause of both
        </button>
        <button
          type="button"
          aria-disabled={!isSpokenOf(work, a.name, b.name)}
          onClick={() => isSpokenOf(work, a.name, b.name) && sayNothing(bench, a.name, b.name)}
        >
          Leave it to the data
        </button>
      </div>
      <div class="plot">
        <Scatter cause={a} effect={b} height={190} />
      </div>
    </>
  );
}

function OfColumn({ bench, graph, column }: Props & { column: Column }): VNode {
  const { name } = column;
  const links = graph.links.filter((link) => touches(link, graph.variables.indexOf(name)));
  const ask = (end: "cause" | "outcome") => (
    <button
      type="button"
      aria-pressed={bench.question[end] === name}
      onClick={() => {
        askAbout(bench, end, name);
        if (bench.question[end === "cause" ? "outcome" : "cause"]) bench.setTab("Effect");
      }}
    >
      Use as the {end}
    </button>
  );
  return (
    <>
      <h3>{name}</h3>
      <div class="row">
        <Histogram column={column} width={150} height={58} />
        <p class="note facts">
          {column.kind}, {column.range}
          {column.missing > 0 && `; ${count(column.missing, "gap")}`}
        </p>
      </div>
      <p class="row links">
        {links.map((link) => (
          <button
            type="button"
            class="chip"
            onClick={() => bench.select([graph.variables[link.from], graph.variables[link.to]])}
          >
            {linkName(graph, link)}
          </button>
        ))}
      </p>
      <p class="row">
        <Adder
          label="It causes"
          verb="Add"
          options={without(graph.variables, name)}
          onAdd={(to) => sayArrow(bench, name, to)}
        />
        <TierSelect bench={bench} name={name} />
      </p>
      <div class="row">
        {ask("cause")}
        {ask("outcome")}
        <button type="button" onClick={() => bench.setFocus({ name, steps: 1 })}>
          Focus
        </button>
      </div>
    </>
  );
}

function OfLatent({ bench, graph, latent }: Props & { latent: Latent }): VNode {
  const change = (label: string, changed: Latent | null) =>
    bench.edit(label, (said) => withLatent(said, latent.name, changed));
  const rename = (name: string) => {
    if (!name) return;
    change(`You renamed ${latent.name} to ${name}`, { ...latent, name });
    const place = bench.work.places?.find((other) => other.name === latent.name);
    if (place && !nodesOf(graph).includes(name))
      bench.set({ places: [...(bench.work.places ?? []), { ...place, name }] });
    bench.select([name]);
  };
  return (
    <>
      <h3>A hidden cause</h3>
      <p class="note">It is not in the table, so nothing can adjust for it. Effects and the check allow for it.</p>
      <Text label="Name" value={latent.name} onChange={rename} />
      <Ticks
        label="It causes"
        names={graph.variables}
        ticked={latent.effects}
        onChange={(effects) => change(`You changed what ${latent.name} causes`, { ...latent, effects })}
      />
      <button type="button" onClick={() => change(`You removed ${latent.name}`, null)}>
        Remove it
      </button>
    </>
  );
}
