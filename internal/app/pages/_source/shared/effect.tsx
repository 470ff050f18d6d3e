import type { ComponentChildren, VNode } from "preact";
import { Response } from "./charts";
import { BalanceView, Course, OverlapView } from "./diagnostics";
import { Forest, type ForestRow } from "./forest";
import { bounds, count, figure, percent, sentence, signed, step } from "./format";
import { Warnings } from "./notes";
import type { Column, Contrast, Effect, Value } from "./types";

/** Everything that `etio effect` tells, as pictures. */
export function EffectView({ effect, columns }: { effect: Effect; columns: Column[] }): VNode {
  const { identification, overlap, balance, sensitivity, groups, event_study, response } = effect;
  return (
    <div class="effect">
      <Headline effect={effect} />
      <Warnings
        messages={effect.warnings.filter(({ code }) => code !== "discovered-graph").map(({ message }) => message)}
      />
      <div class="parts">
        <Part name="estimates" title="The estimate">
          <Forest rows={effect.contrasts.flatMap((contrast) => contrastRows(effect, contrast))} />
          <p class="note">
            95% intervals from {count(effect.row_count, "row")}, by{" "}
            {effect.study?.method ?? `the ${effect.estimator} estimator`}.{" "}
            {effect.study ? sentence(`whose effect: ${effect.study.population}`) : populations[effect.on]}
            {effect.discovered && " The graph was discovered, so the answer averages over those that the data allows."}
          </p>
        </Part>
        <Part name="paths" title={identification.strategy === "none" ? "What stands in the way" : "Why it is causal"}>
          <Identification effect={effect} />
        </Part>
        {event_study && (
          <Part name="event-study" title="Before and after adoption">
            <Course
              title="periods since adoption"
              points={event_study.map((point) => ({ ...point, at: point.period }))}
            />
            <p class="note">
              Before 0 it should be flat
              {effect.study?.trends_p !== undefined &&
                `; the test of that gives p = ${figure(effect.study.trends_p, 2)}`}
              .
            </p>
          </Part>
        )}
        {response && (
          <Part name="response" title="The response over time">
            <Course title="steps ahead" points={response.map((point) => ({ ...point, at: point.step }))} />
          </Part>
        )}
        <DoseResponse effect={effect} columns={columns} />
        {groups && (
          <Part name="groups" title={`By ${effect.by}`}>
            <Forest
              rows={groups.map((group) => ({
                label: `${group.group} (${count(group.row_count, "row")})`,
                value: group,
              }))}
            />
            {effect.heterogeneity_p !== undefined && (
              <p class="note">The test that the groups differ gives p = {figure(effect.heterogeneity_p, 2)}.</p>
            )}
          </Part>
        )}
        {overlap && (
          <Part name="overlap" title="Overlap">
            <OverlapView overlap={overlap} cause={effect.cause} />
          </Part>
        )}
        {balance && (
          <Part name="balance" title="Balance">
            <BalanceView balance={balance} />
          </Part>
        )}
        {sensitivity && (
          <Part name="sensitivity" title="If a cause is hidden">
            <p>
              To take the estimate to zero, it would have to explain {figure(100 * sensitivity.robustness_value, 2)}% of
              what is left of both {effect.cause} and {effect.outcome}.{" "}
              {sensitivity.interval_value > 0
                ? `With ${figure(100 * sensitivity.interval_value, 2)}% the interval would reach zero.`
                : "The interval holds zero already."}
            </p>
            <Forest
              rows={sensitivity.benchmarks.map((value) => ({ label: `as strong as ${value.variable}`, value }))}
            />
          </Part>
        )}
      </div>
    </div>
  );
}

const populations: Partial<Record<string, string>> = {
  treated: "It is the effect on the treated.",
  untreated: "It is the effect on the untreated.",
  overlap: "It is the effect on rows whose cause could have been otherwise.",
};

function Part({ name, title, children }: { name: string; title: string; children: ComponentChildren }): VNode {
  return (
    <div class={`part ${name}`}>
      <h3>{title}</h3>
      {children}
    </div>
  );
}

function Headline({ effect }: { effect: Effect }): VNode {
  const { cause, outcome, outcome_level, path_probability } = effect;
  const largest = effect.contrasts.reduce((a, b) => (Math.abs(b.estimate) > Math.abs(a.estimate) ? b : a));
  const [from, to] = step(largest.from, largest.to);
  const watched = outcome_level === undefined ? outcome : `the probability of ${outcome} = ${outcome_level}`;
  const isCausal = effect.identification.strategy !== "none";
  const excluded = effect.instrument?.excluded;
  return (
    <div class={`headline card ${isCausal ? "" : "doubtful"}`} aria-live="polite">
      <p>
        {isCausal ? "Setting" : <strong>This is no causal effect. </strong>}
        {isCausal
          ? ` ${cause} from ${from} to ${to} changes ${watched} by`
          : `Between ${cause} at ${from} and at ${to}, ${watched} differs by`}
      </p>
      <p>
        <strong class="estimate">{signed(largest.estimate)}</strong> 95% interval{" "}
        {excluded ? `anything but ${figure(excluded[0])} to ${figure(excluded[1])}` : bounds(largest)}
      </p>
      {largest.ratio && (
        <p class="note">
          The risk ratio is {figure(largest.ratio.estimate)} ({bounds(largest.ratio)}).
        </p>
      )}
      {path_probability < 0.995 && (
        <p class="note">
          A path from {cause} to {outcome} is {percent(path_probability)} likely, and the estimate counts that doubt.
        </p>
      )}
    </div>
  );
}

function contrastRows(effect: Effect, contrast: Contrast): ForestRow[] {
  const further = [
    ["if a path leads there", contrast.if_path],
    [`if ${effect.cause} comes first`, effect.path_probability < 0.995 ? contrast.if_cause_first : undefined],
    ["plain comparison", contrast.unadjusted],
  ] as const;
  return [
    { label: step(contrast.from, contrast.to).join(" → "), value: contrast },
    ...further.flatMap(([label, value]) => (value === undefined ? [] : [{ label, value, isMinor: true }])),
  ];
}

function Identification({ effect }: { effect: Effect }): VNode {
  const { adjusted, mediators = [], reason, remedy, assumption, alternatives = [] } = effect.identification;
  const chips = (names: string[], kind: string) => names.map((name) => <span class={`chip ${kind}`}>{name}</span>);
  return (
    <>
      <div class="sketch" role="group" aria-label="The cause, the outcome, and what is adjusted for">
        <div class="held">
          <span class="note">{adjusted.length > 0 ? "adjusted for" : "nothing is adjusted for"}</span>
          {chips(adjusted, "adjusted")}
        </div>
        <div class="flow">
          {effect.instrument && [chips(effect.instrument.columns, "instrument"), <span class="shaft" />]}
          <span class={adjusted.length > 0 ? "fed" : ""}>{chips([effect.cause], "cause")}</span>
          <span class="shaft" />
          {mediators.length > 0 && [chips(mediators, ""), <span class="shaft" />]}
          <span class={adjusted.length > 0 ? "fed" : ""}>{chips([effect.outcome], "outcome")}</span>
        </div>
      </div>
      <p class="note">
        {[reason, assumption, remedy].flatMap((clause) => (clause ? [sentence(clause)] : [])).join(" ")}
        {effect.instrument && ` The first stage has F = ${figure(effect.instrument.first_stage_f, 3)}.`}
      </p>
      {effect.paths.length > 0 && <h4>What each path carries</h4>}
      <Forest
        rows={effect.paths.map((path) => ({
          label:
            path.variables.join(" → ") + (path.probability < 0.995 ? ` (${percent(path.probability)} likely)` : ""),
          value: path.effect,
        }))}
      />
      {effect.pivotal_edges.map((edge) => (
        <p class="note">
          The answer turns on {edge.from} → {edge.to} ({percent(edge.probability)} likely): {signed(edge.with)} with it,{" "}
          {signed(edge.without)} without.
        </p>
      ))}
      {alternatives.length > 0 && (
        <details>
          <summary>The likely graphs differ on what to adjust for</summary>
          <Forest
            rows={alternatives.map((other) => ({
              label: `${other.adjusted.join(", ") || "nothing"} (${percent(other.probability)})`,
              value: other.estimate,
            }))}
          />
        </details>
      )}
    </>
  );
}

function DoseResponse({ effect, columns }: { effect: Effect; columns: Column[] }): VNode | null {
  const [cause, outcome] = [effect.cause, effect.outcome].map((name) => columns.find((column) => column.name === name));
  const points = effect.curve ?? [];
  if (!cause || !outcome || points.length < 2) return null;
  const code = (column: Column, value: Value) => column.levels?.indexOf(String(value)) ?? Number(value);
  const curve = {
    x: points.map(({ value }) => code(cause, value)),
    y: points.map(({ estimate }) => estimate),
    low: points.map(({ low, estimate }) => low ?? estimate),
    high: points.map(({ high, estimate }) => high ?? estimate),
    level: effect.outcome_level === undefined ? null : code(outcome, effect.outcome_level),
  };
  return (
    <Part name="curve" title="The curve">
      <Response cause={cause} outcome={outcome} curve={curve} />
    </Part>
  );
}
