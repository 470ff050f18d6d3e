// What every part of the page shares: the work, the answers to it, and what is selected.
import { useState } from "preact/hooks";
import type { Column, Effect } from "../shared/types";
import { keepApart, release, requireArrow } from "./edits";
import { type History, saidIn } from "./history";
import { type Asked, useAnswer } from "./server";
import type { ColumnsAnswer, GraphAnswer, Question, Session, Setting, Work } from "./work";

export const tabs = ["Columns", "Graph", "Effect", "What if", "Check", "Export"] as const;
export type Tab = (typeof tabs)[number];

/** One node or two, by name, since an edit may change their numbers. */
export type Selection = readonly [] | readonly [string] | readonly [string, string];

/** The part of the graph that is drawn: the nodes within so many links of one. */
export interface Focus {
  name: string;
  steps: number;
}

export interface Bench extends History {
  session: Session;
  /** The work without the question, the sliders and the places, none of which change the graph. */
  request: Work;
  /** The work's question and sliders, as far as their columns are still in the table. */
  question: Question;
  settings: Setting[];
  table: Asked<ColumnsAnswer>;
  columns: Column[];
  graph: Asked<GraphAnswer>;
  /** Absent until a cause and an outcome are chosen. */
  effect?: Asked<Effect>;
  tab: Tab;
  setTab: (tab: Tab) => void;
  selection: Selection;
  select: (selection: Selection) => void;
  focus: Focus | null;
  setFocus: (focus: Focus | null) => void;
}

function within(question: Question, names: string[]): Question {
  const one = (name?: string) => (name !== undefined && names.includes(name) ? name : undefined);
  const others = (list?: string[]) =>
    list?.filter((name) => one(name) && name !== question.cause && name !== question.outcome);
  const hasContrast = Boolean(question.from && question.to);
  return {
    ...question,
    cause: one(question.cause),
    outcome: one(question.outcome),
    by: one(question.by),
    adjust: others(question.adjust),
    instrument: others(question.instrument),
    from: hasContrast ? question.from : undefined,
    to: hasContrast ? question.to : undefined,
  };
}

export function useBench(session: Session, history: History): Bench {
  const { work } = history;
  const [tab, setTab] = useState<Tab>("Graph");
  const [selection, select] = useState<Selection>([]);
  const [focus, setFocus] = useState<Focus | null>(null);
  const request: Work = { kind: work.kind, format: work.format, table: work.table, question: {}, ...saidIn(work) };
  const { kind, format, reading } = work;
  const table = useAnswer<ColumnsAnswer>("columns", session.table, { kind, format, reading }, true);
  const graph = useAnswer<GraphAnswer>("graph", session.table, request, table.isCurrent);
  const columns = table.answer?.columns ?? [];
  const names = columns.map(({ name }) => name);
  const question = within(work.question, names);
  const isAsked = Boolean(question.cause && question.outcome);
  // The graph goes first, so that an edit is answered at full speed.
  const isGraphDone = graph.isCurrent || graph.failure !== undefined;
  const effect = useAnswer<Effect>("effect", session.table, { ...request, question }, isAsked && isGraphDone);
  const nodes = [...names, ...(work.latent ?? []).map(({ name }) => name)];
  return {
    ...history,
    ...{ session, request, question, table, columns, graph, tab, setTab, select, setFocus },
    settings: (work.settings ?? []).filter(({ column }) => names.includes(column)),
    effect: isAsked ? effect : undefined,
    selection: selection.every((name) => nodes.includes(name)) ? selection : [],
    focus: focus && names.includes(focus.name) ? focus : null,
  };
}

export function sayArrow(bench: Bench, from: string, to: string): void {
  bench.edit(`You said ${from} → ${to}`, (said) => requireArrow(said, from, to));
}

export function sayApart(bench: Bench, a: string, b: string): void {
  bench.edit(`You said ${a} and ${b} have no direct link`, (said) => keepApart(said, a, b));
}

export function sayNothing(bench: Bench, a: string, b: string): void {
  bench.edit(`You left ${a} and ${b} to the data`, (said) => release(said, a, b));
}

/** Chooses one end of the question, and drops what was said of the column that it replaces. */
export function askAbout(bench: Bench, end: "cause" | "outcome", name: string): void {
  const { question } = bench.work;
  const other = end === "cause" ? "outcome" : "cause";
  const dropped = end === "cause" ? { from: undefined, to: undefined } : { level: undefined };
  bench.set({
    question: { ...question, ...dropped, [end]: name, [other]: question[other] === name ? undefined : question[other] },
  });
}
