// The JSON of the Go packages pages and api, whose types say what each key means.

export type Kind = "continuous" | "count" | "binary" | "ordinal" | "categorical";
export type Value = number | string;
/** Two columns, by index. */
export type Pair = readonly [number, number];

export interface Warning {
  code: string;
  message: string;
}

export interface Column {
  name: string;
  kind: Kind;
  missing: number;
  range: string;
  logged: boolean;
  levels: string[] | null;
  discrete: boolean;
  log_axis: boolean;
  points: (number | null)[];
  bins: number[];
  real: number[];
  generated?: number[];
  ends: [number, number];
  median: number;
}

export interface Link {
  from: number;
  to: number;
  adjacent: number;
  probability: number;
  reverse: number;
  decided: boolean;
  basis: "data" | "names" | "directed" | "required" | "supplied";
  sign: number;
  spare: boolean;
  lags?: number[];
}

export interface Suspect {
  from: number;
  to: number;
  probability: number;
}

export interface Graph {
  variables: string[];
  links: Link[];
  suspects: Suspect[];
  latent: { name: string; effects: number[] }[];
  probability: number[][];
}

/** An outcome's mean, or the probability of its level, at some values of a cause, all as the columns store them. */
export interface Curve {
  x: number[];
  y: number[];
  low?: number[];
  high?: number[];
  level: number | null;
}

/** A bound is null where a weak instrument gives none. */
export interface Interval {
  estimate: number;
  low: number | null;
  high: number | null;
}

export interface Contrast extends Interval {
  from: Value;
  to: Value;
  unadjusted?: number;
  ratio?: Interval;
  if_path?: Interval;
  if_cause_first?: Interval;
}

export interface Overlap {
  effective_sample_size: number;
  unsupported: number;
  arms: { value: Value; row_count: number; histogram: number[] }[];
}

export interface Balance {
  variable: string;
  level?: string;
  before: number;
  after: number;
}

export interface Effect {
  warnings: Warning[];
  discovered: boolean;
  cause: string;
  outcome: string;
  outcome_level?: Value;
  contrasts: Contrast[];
  path_probability: number;
  curve: (Interval & { value: Value })[] | null;
  paths: { variables: string[]; effect: number; probability: number }[];
  pivotal_edges: { from: string; to: string; probability: number; with: number; without: number }[];
  row_count: number;
  on: string;
  estimator: string;
  identification: {
    strategy: string;
    adjusted: string[];
    mediators?: string[];
    reason: string;
    remedy?: string;
    assumption?: string;
    alternatives?: { adjusted: string[]; probability: number; estimate: number }[];
  };
  overlap?: Overlap;
  balance?: Balance[];
  sensitivity?: { robustness_value: number; interval_value: number; benchmarks: (Interval & { variable: string })[] };
  by?: string;
  groups?: (Interval & { group: string; row_count: number })[];
  heterogeneity_p?: number;
  study?: { method: string; population: string; trends_p?: number };
  instrument?: { columns: string[]; first_stage_f: number; excluded?: [number, number] };
  event_study?: (Interval & { period: number })[];
  response?: (Interval & { step: number })[];
}
