// The JSON that the Go package report puts in the page.
import type { Column, Contrast, Curve, Effect, Graph } from "../shared/types";

export interface WhatIf extends Curve {
  cause: number;
  outcome: number;
  contrasts: Contrast[];
  cautions: number[];
}

export interface Data {
  discovered: boolean;
  is_series: boolean;
  columns: Column[];
  graph: Graph;
  threshold: number;
  mechanisms: (Curve & { others: string[] })[];
  path: number[][];
  what_ifs: WhatIf[];
  cautions: string[];
  command: string;
  answer: Effect | null;
  answer_command: string;
}
