import type { Column, Interval, Value } from "./types";

/** A probability, never rounded up to certainty. */
export function percent(p: number): string {
  return `${Math.round(100 * (p < 1 ? Math.min(p, 0.99) : 1))}%`;
}

/** A number to four digits, as the command line prints it. */
export function figure(value: number, digits = 4): string {
  const rounded = Number(value.toPrecision(digits));
  const isPlain = rounded === 0 || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e7);
  return (isPlain ? String(rounded) : rounded.toExponential()).replace(/^-/, "−");
}

/** A number with the digits that show a difference of the given size. */
export function precise(value: number, difference: number): string {
  if (value === 0 || !(difference > 0)) return figure(value);
  const digits = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(difference)) + 1;
  return figure(value, Math.min(Math.max(digits, 1), 15));
}

export function signed(value: number, digits = 4): string {
  return (value > 0 ? "+" : "") + figure(value, digits);
}

export function bounds({ low, high }: Interval): string {
  return `${low === null ? "−∞" : figure(low)} to ${high === null ? "∞" : figure(high)}`;
}

/** Words the values of a contrast, with the digits that tell them apart. */
export function step(from: Value, to: Value): [string, string] {
  if (typeof from === "string" || typeof to === "string") return [String(from), String(to)];
  const difference = Math.abs(to - from) / 1000;
  return [precise(from, difference), precise(to, difference)];
}

/** Words a value as its column stores it. */
export function cell(column: Column, code: number): string {
  return column.levels ? column.levels[code] : precise(code, (column.ends[1] - column.ends[0]) / 100);
}

export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** Gives a clause a capital and a full stop. */
export function sentence(clause: string): string {
  return clause.charAt(0).toUpperCase() + clause.slice(1).replace(/[.?]$/, "") + (clause.endsWith("?") ? "?" : ".");
}

/** Cuts a name in the middle, since similar names tend to differ at their ends. */
export function shorten(text: string, length: number): string {
  const letters = [...text];
  if (letters.length <= length) return text;
  const tail = length > 8 ? Math.floor(length / 3) : 0;
  return (
    letters.slice(0, Math.max(1, length - tail - 1)).join("") + "…" + letters.slice(letters.length - tail).join("")
  );
}
