// The question, under the names of the flags of `etio effect`, and its answer.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { EffectView } from "../shared/effect";
import { askAbout, type Bench } from "./bench";
import { Awaited, Fold, items, Select, Switch, Text, Ticks } from "./controls";
import type { Question } from "./work";

const designs = {
  graph: "the graph",
  adjust: "adjusting for columns that I name",
  adjust_all: "adjusting for all other columns",
  randomized: "the cause was randomized",
  instrument: "an instrument",
};
type Design = keyof typeof designs;

function designOf(question: Question): Design | undefined {
  if (question.instrument?.length) return "instrument";
  if (question.randomized) return "randomized";
  if (question.adjust_all) return "adjust_all";
  return question.adjust?.length ? "adjust" : undefined;
}

interface Props {
  bench: Bench;
  set: (change: Question) => void;
  /** The columns other than the cause and the outcome. */
  others: string[];
}

export function EffectPanel({ bench }: { bench: Bench }): VNode {
  const { question, columns, effect } = bench;
  const names = columns.map(({ name }) => name);
  const others = names.filter((name) => name !== question.cause && name !== question.outcome);
  const set = (change: Question) => bench.set({ question: { ...bench.work.question, ...change } });
  return (
    <>
      <div class="fields">
        <Select
          label="Cause"
          none="choose…"
          value={question.cause}
          options={names}
          onChange={(name) => askAbout(bench, "cause", name)}
        />
        <Select
          label="Outcome"
          none="choose…"
          value={question.outcome}
          options={names}
          onChange={(name) => askAbout(bench, "outcome", name)}
        />
      </div>
      <Grounds {...{ bench, set, others }} />
      <Details {...{ bench, set, others }} />
      {effect ? (
        <Awaited asked={effect} doing="Estimating">
          {(answer) => <EffectView effect={answer} columns={columns} />}
        </Awaited>
      ) : (
        <p class="empty">
          Choose a cause and an outcome, to see how far setting the one moves the other, and how sure that is.
        </p>
      )}
    </>
  );
}

function Grounds({ bench, set, others }: Props): VNode {
  const { question } = bench;
  const { unit, time } = bench.work.reading;
  // A design whose columns are yet to be ticked leaves no trace in the question.
  const [begun, setBegun] = useState<Design>(designOf(question) ?? "graph");
  const design = begun === "instrument" ? begun : (designOf(question) ?? (begun === "adjust" ? begun : "graph"));
  const choose = (chosen: Design) => {
    setBegun(chosen);
    const adjust = chosen === "graph" || chosen === "adjust_all" ? undefined : question.adjust;
    set({ adjust, instrument: undefined, adjust_all: chosen === "adjust_all", randomized: chosen === "randomized" });
  };
  const options = Object.entries(
    unit && time && !question.horizon ? { ...designs, graph: "the panel of units and times" } : designs,
  );
  return (
    <>
      <Select
        label="What makes it causal"
        value={design}
        options={options}
        onChange={(value) => choose(value as Design)}
      />
      {design === "instrument" && (
        <Select
          label="Instrument"
          none="choose…"
          value={question.instrument?.[0]}
          options={others}
          onChange={(name) => set({ instrument: name ? [name] : undefined })}
        />
      )}
      {design !== "graph" && design !== "adjust_all" && (
        <Ticks
          label="Adjust for these, which come before the cause"
          names={others.filter((name) => !question.instrument?.includes(name))}
          ticked={question.adjust}
          onChange={(adjust) => set({ adjust })}
        />
      )}
    </>
  );
}

function Details({ bench, set, others }: Props): VNode {
  const { question, reading } = bench.work;
  const [cause, outcome] = [question.cause, question.outcome].map((name) =>
    bench.columns.find((column) => column.name === name),
  );
  const end = (key: "from" | "to", label: string, hint: string) =>
    cause?.levels ? (
      <Select
        label={label}
        none="default"
        value={question[key]}
        options={cause.levels}
        onChange={(value) => set({ [key]: value })}
      />
    ) : (
      <Text label={label} hint={hint} value={question[key]} onChange={(value) => set({ [key]: value })} />
    );
  const stated = [
    question.from && question.to,
    question.level,
    question.by,
    question.where?.length,
    question.on,
    question.estimator,
    question.horizon,
    question.outcome_last,
  ];
  return (
    <Fold title="Contrast, subgroups and more" badge={stated.filter(Boolean).length}>
      <div class="fields">
        {end("from", "From", "lower quartile")}
        {end("to", "To", "upper quartile")}
        {outcome?.levels && (
          <Select
            label="Level to watch"
            none="default"
            value={question.level}
            options={outcome.levels}
            onChange={(level) => set({ level })}
          />
        )}
        <Select label="Subgroups by" none="none" value={question.by} options={others} onChange={(by) => set({ by })} />
        <Text
          label="Only rows where"
          hint="age>=40; sex=female"
          value={question.where?.join("; ")}
          onChange={(text) => set({ where: items(text) })}
        />
        <Select
          label="Whose effect"
          none="all"
          value={question.on}
          options={["treated", "untreated", "overlap"]}
          onChange={(on) => set({ on })}
        />
        <Select
          label="Estimator"
          none="auto"
          value={question.estimator}
          options={["robust", "linear", "model"]}
          onChange={(estimator) => set({ estimator })}
        />
        {(reading.time || question.horizon) && (
          <Text
            label="Steps ahead"
            hint="10"
            pattern="\d{1,4}"
            value={question.horizon}
            onChange={(text) => set({ horizon: Number(text) || undefined })}
          />
        )}
      </div>
      {Boolean(question.from) !== Boolean(question.to) && (
        <p class="notice">The default contrast holds until both From and To are given.</p>
      )}
      <Switch
        label="The outcome causes nothing in the table"
        isOn={question.outcome_last}
        onChange={(outcome_last) => set({ outcome_last })}
      />
    </Fold>
  );
}
