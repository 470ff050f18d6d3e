// The JSON of the Go package web, whose types say what each key means.
import type { Column, Graph, Kind, Warning } from "../shared/types";

export interface Arrow {
  from: string;
  to: string;
}

export interface Tier {
  variables: string[];
  forbid_within?: boolean;
  only_next?: boolean;
}

export interface Latent {
  name: string;
  effects: string[];
}

/** The settings that take a column out of the graph, to tell what the rows are. */
export const designRoles = ["cluster", "unit", "time", "row_weights", "frequency", "intervened", "condition"] as const;
export type DesignRole = (typeof designRoles)[number];

export interface Reading extends Partial<Record<DesignRole, string>> {
  columns?: string[];
  exclude?: string[];
  keep?: string[];
  log?: string[];
  type?: Record<string, Kind>;
  levels?: Record<string, string[]>;
  sheet?: string;
  separator?: string;
  decimal?: string;
  header?: boolean;
  skip?: number;
  missing?: string[];
}

export interface Discovery {
  method?: string;
  effort?: string;
  threshold?: number;
  use_names?: boolean;
  lags?: number;
  seed?: string;
}

/** The part of the work that shapes the graph, and that undo goes back through. */
export interface Said {
  reading: Reading;
  discovery: Discovery;
  knowledge: { tiers?: Tier[]; forbidden?: Arrow[]; required?: Arrow[] };
  latent?: Latent[];
}

export interface Question {
  cause?: string;
  outcome?: string;
  level?: string;
  from?: string;
  to?: string;
  where?: string[];
  outcome_last?: boolean;
  adjust?: string[];
  adjust_all?: boolean;
  instrument?: string[];
  randomized?: boolean;
  on?: string;
  estimator?: string;
  by?: string;
  horizon?: number;
}

export interface Setting {
  column: string;
  value: string;
}

export interface Place {
  name: string;
  x: number;
  y: number;
}

export interface Work extends Said {
  kind: string;
  format: number;
  table: string;
  question: Question;
  settings?: Setting[];
  places?: Place[];
}

export interface Session {
  table: string;
  work: Work;
  upload_limit: number;
  methods: string[];
}

export interface ColumnsAnswer {
  warnings: Warning[];
  row_count: number;
  columns: Column[];
  set_aside: { name: string; reason: string }[];
}

export interface GraphAnswer extends Graph {
  questions: { from: number; to: number; settles: number }[];
  suggested: { earlier: string; later: string; probability: number }[];
  warnings: Warning[];
}

export interface Shift {
  column: string;
  level?: string;
  before: number;
  after: number;
  spread: number;
}

export interface WhatIfAnswer {
  warnings: Warning[];
  shifts: Shift[];
}

export interface CheckAnswer {
  warnings: Warning[];
  verdict: string;
  tests: number;
  findings: { variables: [string, string]; correlation: number; message: string }[] | null;
  shuffles: number;
  shuffles_as_good: number;
}

export interface Recipe {
  command: string;
  shell: string;
  python: string;
  needs: string[];
}
