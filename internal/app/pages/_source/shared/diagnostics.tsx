// Pictures of how far an effect can be trusted.
import type { VNode } from "preact";
import { curveMarks } from "./charts";
import { count, figure, percent } from "./format";
import { Frame, numberAxis } from "./frame";
import type { Balance, Interval, Overlap } from "./types";

/** The propensities of the two sides of a contrast, one above the axis and one below. */
export function OverlapView({ overlap, cause }: { overlap: Overlap; cause: string }): VNode {
  const shares = overlap.arms.map((arm) => arm.histogram.map((rows) => rows / Math.max(1, arm.row_count)));
  const most = Math.max(...shares.flat());
  const up = numberAxis("share of the side", [-most, most]);
  const mirrored = {
    ...up,
    ticks: (n: number) => up.ticks(n).map(([at]): [number, string] => [at, percent(Math.abs(at))]),
  };
  const sideOf = (arm: number) => (arm === 0 ? -1 : 1);
  return (
    <>
      {overlap.arms.length === 2 && (
        <>
          <Frame
            label="Propensities on each side"
            across={numberAxis(`chance of ${cause} = ${overlap.arms[1].value}`, [0, 1], false, 0)}
            up={mirrored}
            height={190}
          >
            {(x, y) =>
              shares.flatMap((bins, arm) =>
                bins.map((share, i) => (
                  <rect
                    class={`arm-${arm}`}
                    x={x(i / bins.length)}
                    width={x(1 / bins.length) - x(0) - 1}
                    y={Math.min(y(0), y(sideOf(arm) * share))}
                    height={y(0) - y(share)}
                  />
                )),
              )
            }
          </Frame>
          <p class="note legend">
            {overlap.arms.map((arm, i) => (
              <span key={i}>
                <span class={`swatch arm-${i}`} /> {cause} = {arm.value}: {count(arm.row_count, "row")}
              </span>
            ))}
          </p>
        </>
      )}
      <p class="note">
        The rows count as {count(Math.round(overlap.effective_sample_size), "evenly weighted one")}.
        {overlap.unsupported >= 0.005 && ` ${percent(overlap.unsupported)} have next to no chance of one side.`}
      </p>
    </>
  );
}

export function BalanceView({ balance }: { balance: Balance[] }): VNode {
  const customary = 0.1;
  const sizes = balance.flatMap(({ before, after }) => [Math.abs(before), Math.abs(after)]);
  const axis = numberAxis("", [0, 1.5 * customary, ...sizes]);
  const at = (value: number) => `${100 * axis.at(Math.abs(value))}%`;
  return (
    <>
      <table class="forest">
        <tbody>
          {balance
            .toSorted((a, b) => Math.abs(b.before) - Math.abs(a.before))
            .map(({ variable, level, before, after }) => (
              <tr key={variable}>
                <th scope="row">{level ? `${variable} = ${level}` : variable}</th>
                <td>
                  <svg width="100%" height={22} aria-hidden="true">
                    <line class="zero" x1={at(0)} x2={at(0)} y1={0} y2={22} />
                    <line class="zero" stroke-dasharray="2 3" x1={at(customary)} x2={at(customary)} y1={0} y2={22} />
                    <circle class="before" cx={at(before)} cy={11} r={4} />
                    <circle cx={at(after)} cy={11} r={4} />
                  </svg>
                </td>
                <td class="number">
                  {Math.abs(before).toFixed(2)} → {Math.abs(after).toFixed(2)}
                </td>
              </tr>
            ))}
        </tbody>
      </table>
      <p class="note">
        How far each column goes with the cause, before ○ and after ● adjustment, in standard deviations. The dotted
        line is at {figure(customary)}.
      </p>
    </>
  );
}

/** An effect over time. A step before zero should show none. */
export function Course({ title, points }: { title: string; points: (Interval & { at: number })[] }): VNode {
  const curve = {
    x: points.map(({ at }) => at),
    y: points.map(({ estimate }) => estimate),
    low: points.map(({ low, estimate }) => low ?? estimate),
    high: points.map(({ high, estimate }) => high ?? estimate),
    level: null,
  };
  const steps = numberAxis(title, curve.x);
  const across = { ...steps, ticks: (n: number) => steps.ticks(n).filter(([at]) => Number.isInteger(at)) };
  const up = numberAxis("effect", [0, ...curve.low, ...curve.high]);
  return (
    <Frame label={`The effect by ${title}`} across={across} up={up}>
      {(x, y) => (
        <>
          <line class="zero" x1={x(curve.x[0])} x2={x(Math.max(...curve.x))} y1={y(0)} y2={y(0)} />
          {curve.x[0] < 0 && <line class="zero" x1={x(-0.5)} x2={x(-0.5)} y1={y(Math.min(0, ...curve.low))} y2={8} />}
          {curveMarks(curve, across, x, y)}
        </>
      )}
    </Frame>
  );
}
