// What the user has said, the order in time, and what the names suggest.
import type { VNode } from "preact";
import { percent } from "../shared/format";
import { type Bench, sayNothing, type Selection } from "./bench";
import { Adder, Fold, type Option, Remove, Select, Switch } from "./controls";
import { forbidArrow, isKeptApart, isSpokenOf, moveToTier, tierOf, withKnowledge, withLatent } from "./edits";
import type { Arrow, GraphAnswer, Tier } from "./work";

export function Statements({ bench }: { bench: Bench }): VNode {
  const { work } = bench;
  const { required = [], forbidden = [] } = work.knowledge;
  const ofArrow = ({ from, to }: Arrow, text: string) => ({
    text,
    selection: [from, to] as Selection,
    remove: () => sayNothing(bench, from, to),
  });
  const statements = [
    ...required.map((arrow) => ofArrow(arrow, `${arrow.from} → ${arrow.to}`)),
    ...forbidden.flatMap((arrow) => {
      if (!isKeptApart(work, arrow.from, arrow.to)) return ofArrow(arrow, `${arrow.from} does not cause ${arrow.to}`);
      return arrow.from > arrow.to ? [] : ofArrow(arrow, `no link between ${arrow.from} and ${arrow.to}`);
    }),
    ...(work.latent ?? []).map(({ name, effects }) => ({
      text: `${name} (hidden) → ${effects.join(", ")}`,
      selection: [name] as Selection,
      remove: () => bench.edit(`You removed ${name}`, (said) => withLatent(said, name, null)),
    })),
  ];
  return (
    <Fold title="What you have said" badge={statements.length} isOpen>
      {statements.length === 0 && (
        <p class="note">No link yet. What you state is drawn in green, and the data fills in the rest.</p>
      )}
      <ul id="statements" class="lines">
        {statements.map(({ text, selection, remove }, i) => (
          <li key={i}>
            <button type="button" class="link said" onClick={() => bench.select(selection)}>
              {text}
            </button>
            <Remove what={text} onClick={remove} />
          </li>
        ))}
      </ul>
    </Fold>
  );
}

function move(bench: Bench, names: string[], at: number | null): void {
  const label =
    at === null
      ? `You took ${names.join(", ")} out of the tiers`
      : `You put ${names.length > 3 ? `${names.length} columns` : names.join(", ")} in tier ${Math.ceil(at) + 1}`;
  bench.edit(label, (said) => moveToTier(said, names, at));
}

export function TierSelect({ bench, name }: { bench: Bench; name: string }): VNode {
  const { length } = bench.work.knowledge.tiers ?? [];
  const at = tierOf(bench.work, name);
  const existing = Array.from({ length }, (_, i): Option => [String(i), `tier ${i + 1}`]);
  const options: Option[] =
    length === 0
      ? [["-0.5", "tier 1"]]
      : [...existing, [String(length - 0.5), "a new last tier"], ["-0.5", "a new first tier"]];
  return (
    <Select
      isBare
      label={`Tier of ${name}`}
      none="no tier"
      value={at < 0 ? "" : String(at)}
      options={options}
      onChange={(value) => move(bench, [name], value ? Number(value) : null)}
    />
  );
}

export function Tiers({ bench }: { bench: Bench }): VNode {
  const tiers = bench.work.knowledge.tiers ?? [];
  const free = bench.columns.map(({ name }) => name).filter((name) => tierOf(bench.work, name) < 0);
  const options: Option[] = [...free.map((name, i): Option => [String(i), name]), ["all", "all the others"]];
  const adder = (label: string, at: number) =>
    free.length > 0 && (
      <Adder
        label={label}
        verb="Add"
        options={options}
        onAdd={(value) => move(bench, value === "all" ? free : [free[Number(value)]], at)}
      />
    );
  const change = (at: number, tier: Tier) =>
    bench.edit(`You changed tier ${at + 1}`, (said) => withKnowledge(said, { tiers: tiers.with(at, tier) }));
  return (
    <Fold title="Order in time" badge={tiers.length}>
      <p class="note">Nothing causes a column in an earlier tier. A column in no tier is free.</p>
      <ol id="tiers">
        {tiers.map((tier, at) => (
          <li key={at}>
            <div class="row">
              {tier.variables.map((name) => (
                <span key={name} class="chip">
                  {name}
                  <Remove what={`${name} from its tier`} onClick={() => move(bench, [name], null)} />
                </span>
              ))}
            </div>
            <div class="row">
              {adder(`To tier ${at + 1}`, at)}
              <Switch
                label="no links within"
                isOn={tier.forbid_within}
                onChange={(forbid_within) => change(at, { ...tier, forbid_within })}
              />
              {tier.only_next && <span class="note">causes only the next</span>}
            </div>
          </li>
        ))}
      </ol>
      {adder(tiers.length > 0 ? "Start a later tier with" : "Start the first tier with", tiers.length - 0.5)}
    </Fold>
  );
}

export function Suggestions({ bench, graph }: { bench: Bench; graph: GraphAnswer }): VNode | null {
  const open = graph.suggested.filter(({ earlier, later }) => !isSpokenOf(bench.work, earlier, later));
  if (open.length === 0) return null;
  const accept = (label: string, accepted: typeof open) =>
    bench.edit(label, (said) => accepted.reduce((sum, { earlier, later }) => forbidArrow(sum, later, earlier), said));
  return (
    <Fold title="The names suggest" badge={open.length} isOpen>
      <p class="note">A guess from the names alone. Accepting one rules out the reverse arrow.</p>
      <ul id="suggestions" class="lines">
        {open.map((suggestion, i) => (
          <li key={i}>
            <span>
              {suggestion.earlier} before {suggestion.later}{" "}
              <small class="muted">{percent(suggestion.probability)}</small>
            </span>
            <button
              type="button"
              onClick={() => accept(`You put ${suggestion.earlier} before ${suggestion.later}`, [suggestion])}
            >
              Accept
            </button>
          </li>
        ))}
      </ul>
      {open.length > 1 && (
        <button type="button" onClick={() => accept(`You accepted ${open.length} suggestions`, open)}>
          Accept all
        </button>
      )}
    </Fold>
  );
}
