import type { VNode } from "preact";
import { bounds, signed } from "./format";
import { numberAxis } from "./frame";
import type { Interval } from "./types";

export interface ForestRow {
  label: string;
  /** A plain number has no interval. */
  value: Interval | number;
  isMinor?: boolean;
}

/** Estimates with their intervals, on one scale that holds zero, and in figures. */
export function Forest({ rows }: { rows: ForestRow[] }): VNode {
  const spanOf = ({ value }: ForestRow): Interval =>
    typeof value === "number" ? { estimate: value, low: value, high: value } : value;
  const ends = rows.map(spanOf).flatMap(({ estimate, low, high }) => [estimate, low ?? 0, high ?? 0]);
  const axis = numberAxis("", [0, ...ends]);
  const at = (value: number) => `${100 * axis.at(value)}%`;
  return (
    <table class="forest">
      <tbody>
        {rows.map((row, i) => {
          const { estimate, low, high } = spanOf(row);
          return (
            <tr key={i} class={row.isMinor ? "minor" : ""}>
              <th scope="row">{row.label}</th>
              <td>
                <svg width="100%" height={30} aria-hidden="true">
                  <line class="zero" x1={at(0)} x2={at(0)} y1={0} y2={30} />
                  <line
                    class="span"
                    x1={low === null ? 0 : at(low)}
                    x2={high === null ? "100%" : at(high)}
                    y1={15}
                    y2={15}
                  />
                  <circle cx={at(estimate)} cy={15} r={4} />
                </svg>
              </td>
              <td class="number">
                {signed(estimate)}
                {typeof row.value !== "number" && <small>{bounds(row.value)}</small>}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
