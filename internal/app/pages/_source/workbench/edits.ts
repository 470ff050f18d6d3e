// What a user can say. Each function returns a changed copy.
import { type Arrow, type DesignRole, designRoles, type Latent, type Reading, type Said, type Tier } from "./work";

export function without<Item>(items: Item[] | undefined, item: Item): Item[] {
  return (items ?? []).filter((other) => other !== item);
}

export function withKnowledge(said: Said, change: Said["knowledge"]): Said {
  return { ...said, knowledge: { ...said.knowledge, ...change } };
}

export function withReading(said: Said, change: Reading): Said {
  return { ...said, reading: { ...said.reading, ...change } };
}

export function hasArrow(arrows: Arrow[] | undefined, from: string, to: string): boolean {
  return arrows?.some((arrow) => arrow.from === from && arrow.to === to) ?? false;
}

export function isKeptApart({ knowledge }: Said, a: string, b: string): boolean {
  return hasArrow(knowledge.forbidden, a, b) && hasArrow(knowledge.forbidden, b, a);
}

export function isSpokenOf({ knowledge: { required = [], forbidden = [] } }: Said, a: string, b: string): boolean {
  return hasArrow([...required, ...forbidden], a, b) || hasArrow([...required, ...forbidden], b, a);
}

function withoutArrows(said: Said, isDropped: (arrow: Arrow) => boolean): Said {
  const rest = (arrows: Arrow[] = []) => arrows.filter((arrow) => !isDropped(arrow));
  return withKnowledge(said, { required: rest(said.knowledge.required), forbidden: rest(said.knowledge.forbidden) });
}

/** Leaves a pair to the data. */
export function release(said: Said, a: string, b: string): Said {
  return withoutArrows(said, ({ from, to }) => (from === a && to === b) || (from === b && to === a));
}

export function requireArrow(said: Said, from: string, to: string): Said {
  const released = release(said, from, to);
  return withKnowledge(released, { required: [...(released.knowledge.required ?? []), { from, to }] });
}

export function forbidArrow(said: Said, from: string, to: string): Said {
  if (hasArrow(said.knowledge.forbidden, from, to)) return said;
  return withKnowledge(said, { forbidden: [...(said.knowledge.forbidden ?? []), { from, to }] });
}

export function keepApart(said: Said, a: string, b: string): Said {
  return forbidArrow(forbidArrow(release(said, a, b), a, b), b, a);
}

/** The tier that names a column in full, counted from 0, or −1. */
export function tierOf(said: Said, name: string): number {
  return said.knowledge.tiers?.findIndex((tier) => tier.variables.includes(name)) ?? -1;
}

/** Moves columns to a tier. One that lies between two, such as −0.5, is new; null is none. Empty tiers go. */
export function moveToTier(said: Said, names: string[], at: number | null): Said {
  const tiers = (said.knowledge.tiers ?? []).map((tier, i): Tier => {
    const others = tier.variables.filter((name) => !names.includes(name));
    return { ...tier, variables: i === at ? [...others, ...names] : others };
  });
  if (at !== null && !Number.isInteger(at)) tiers.splice(Math.ceil(at), 0, { variables: names });
  return withKnowledge(said, { tiers: tiers.filter((tier) => tier.variables.length > 0) });
}

export function unusedName(taken: string[]): string {
  let number = 1;
  while (taken.includes(`hidden ${number}`)) number++;
  return `hidden ${number}`;
}

/** Adds or replaces the hidden cause of that name, or with null removes it. */
export function withLatent(said: Said, name: string, latent: Latent | null): Said {
  const stated = said.latent ?? [];
  const at = stated.findIndex((other) => other.name === name);
  return { ...said, latent: stated.toSpliced(at < 0 ? stated.length : at, 1, ...(latent ? [latent] : [])) };
}

export type ColumnRole = DesignRole | "variable" | "excluded";

/** Gives a column its role. One that leaves the graph takes along what was said of it. */
export function withRole(said: Said, name: string, role: ColumnRole, isSetAside: boolean): Said {
  const reading: Reading = { ...said.reading, exclude: without(said.reading.exclude, name) };
  for (const other of designRoles) {
    if (reading[other] === name) delete reading[other];
  }
  const picked = reading.columns?.length ? without(reading.columns, name) : undefined;
  if (role === "variable") {
    const keep = isSetAside ? [...without(reading.keep, name), name] : reading.keep;
    return { ...said, reading: { ...reading, keep, columns: picked && [...picked, name] } };
  }
  const stated = role === "excluded" ? { exclude: [...(reading.exclude ?? []), name] } : { [role]: name };
  const type = Object.fromEntries(Object.entries(reading.type ?? {}).filter(([other]) => other !== name));
  const left = { columns: picked, type, keep: without(reading.keep, name), log: without(reading.log, name) };
  const latent = said.latent?.map((cause) => ({ ...cause, effects: without(cause.effects, name) }));
  const rest = moveToTier(
    withoutArrows(said, ({ from, to }) => from === name || to === name),
    [name],
    null,
  );
  return {
    ...rest,
    reading: { ...reading, ...left, ...stated },
    latent: latent?.filter(({ effects }) => effects.length > 1),
  };
}
