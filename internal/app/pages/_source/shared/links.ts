// How a link is put in words, and which links belong together.
import { percent } from "./format";
import type { Effect, Graph, Link, Pair } from "./types";

export function joins(link: { from: number; to: number }, [a, b]: Pair): boolean {
  return (link.from === a && link.to === b) || (link.from === b && link.to === a);
}

export function touches(link: { from: number; to: number }, node: number): boolean {
  return link.from === node || link.to === node;
}

/** A stated link has no probability to show: it is there because someone said so. */
export function isStated(link: Link): boolean {
  return link.basis === "required" || link.basis === "supplied";
}

export function linkName(graph: Graph, link: Link): string {
  const lags = link.lags ? ` (lag ${link.lags.join(", ")})` : "";
  return `${graph.variables[link.from]} ${link.decided ? "→" : "—"} ${graph.variables[link.to]}${lags}`;
}

export function linkOdds(link: Link): string {
  const linked = `${percent(link.adjacent)} likely to be linked directly`;
  const trend = ["It lowers its effect.", "", "It raises its effect."][link.decided ? link.sign + 1 : 1];
  const ways = link.lags ? "" : `: ${percent(link.probability)} this way, ${percent(link.reverse)} the reverse`;
  const odds = {
    required: "Required by the stated knowledge, so the data was not asked.",
    supplied: "A link of the supplied graph.",
    directed: `${linked}; the stated knowledge rules out the reverse.`,
    names: `${linked}${ways}. The columns’ names settle the direction.`,
    data: `${linked}${ways}.`,
  }[link.basis];
  return [odds, link.decided ? trend : "The direction is undecided."].join(" ").trim();
}

/** The title and the odds of any two columns, linked or not. */
export function describePair(graph: Graph, [a, b]: Pair): { title: string; odds: string; link?: Link } {
  const links = graph.links.filter((link) => joins(link, [a, b]));
  const suspect = graph.suspects.find((pair) => joins(pair, [a, b]));
  const hidden = suspect ? ` They may share a hidden cause (${percent(suspect.probability)}).` : "";
  const link = links.find((candidate) => candidate.from === a) ?? links.at(0);
  if (link) {
    const others = links.filter((other) => other !== link).map((other) => ` Also ${linkName(graph, other)}.`);
    return { title: linkName(graph, link), odds: linkOdds(link) + others.join("") + hidden, link };
  }
  const [forward, reverse] = [graph.probability[a][b], graph.probability[b][a]];
  return {
    title: `${graph.variables[a]} and ${graph.variables[b]}`,
    odds: `Not linked in the graph: ${percent(forward)} likely this way, ${percent(reverse)} the reverse.${hidden}`,
  };
}

export type Role = "cause" | "outcome" | "adjusted" | "instrument";

/** What each column is to an effect. */
export function rolesIn(effect: Effect | null | undefined): Map<string, Role> {
  if (!effect) return new Map();
  return new Map([
    ...effect.identification.adjusted.map((name) => [name, "adjusted"] as const),
    ...(effect.instrument?.columns ?? []).map((name) => [name, "instrument"] as const),
    [effect.cause, "cause"],
    [effect.outcome, "outcome"],
  ]);
}

export function isOnPath(effect: Effect | null | undefined, a: string, b: string): boolean {
  const follows = (names: string[]) =>
    names.includes(a) && names.includes(b) && Math.abs(names.indexOf(a) - names.indexOf(b)) === 1;
  return effect?.paths.some((path) => follows(path.variables)) ?? false;
}
