// Sliders that hold columns at values, and what the others then do.
import type { VNode } from "preact";
import { count, figure, precise, signed } from "../shared/format";
import { Warnings } from "../shared/notes";
import type { Column } from "../shared/types";
import type { Bench } from "./bench";
import { Adder, Awaited, Remove, Select } from "./controls";
import { useAnswer } from "./server";
import type { Setting, Shift, WhatIfAnswer } from "./work";

export function WhatIfPanel({ bench }: { bench: Bench }): VNode {
  const { columns, settings, graph } = bench;
  const asked = useAnswer<WhatIfAnswer>(
    "what-if",
    bench.session.table,
    { ...bench.request, settings },
    settings.length > 0 && bench.table.isCurrent,
  );
  const set = (changed: Setting[]) => bench.set({ settings: changed });
  const named = (name: string) => columns.filter((column) => column.name === name);
  const add = (name: string) =>
    set([
      ...settings,
      ...named(name).map((column) => ({
        column: name,
        value: column.levels?.[Math.round(column.median)] ?? String(column.median),
      })),
    ]);
  const free = columns.map(({ name }) => name).filter((name) => !settings.some(({ column }) => column === name));
  const undecided = graph.answer?.links.filter((link) => !link.decided).length ?? 0;
  return (
    <>
      <h2>What if</h2>
      <p class="note">Hold columns at values of your choice, and watch the means of those downstream.</p>
      {settings.flatMap((setting, at) =>
        named(setting.column).map((column) => (
          <div key={column.name} class="setting card">
            <Slider
              column={column}
              value={setting.value}
              onChange={(value) => set(settings.with(at, { ...setting, value }))}
            />
            <Remove what={`the setting of ${column.name}`} onClick={() => set(settings.toSpliced(at, 1))} />
          </div>
        )),
      )}
      <p>
        <Adder label="Column to set" verb="Set" options={free} onAdd={add} />
      </p>
      {settings.length > 0 && (
        <Awaited asked={asked} doing="Simulating">
          {({ shifts, warnings }) => (
            <>
              {shifts.length > 0 ? <Shifts shifts={shifts} /> : <p class="empty">In this graph, nothing else moves.</p>}
              <p class="note">
                These are means of rows drawn from one fitted model, and have no interval; Effect gives one.
                {undecided > 0 && ` The model takes the likelier direction of ${count(undecided, "undecided link")}.`}
              </p>
              <Warnings messages={warnings.map(({ message }) => message)} />
            </>
          )}
        </Awaited>
      )}
    </>
  );
}

function Slider({
  column,
  value,
  onChange,
}: {
  column: Column;
  value: string;
  onChange: (value: string) => void;
}): VNode {
  if (column.levels) return <Select label={column.name} value={value} options={column.levels} onChange={onChange} />;
  const [low, high] = column.discrete ? [column.bins[0], Math.max(...column.bins)] : column.ends;
  const fine = 10 ** Math.floor(Math.log10((high - low || 1) / 30));
  const step = column.kind === "continuous" ? fine : column.kind === "binary" ? high - low : Math.max(1, fine);
  const least = column.discrete ? low : Number((Math.ceil(low / step) * step).toPrecision(12));
  return (
    <label class="field">
      <span>
        {column.name} = <strong>{value}</strong>
      </span>
      <input
        type="range"
        aria-label={column.name}
        min={least}
        max={high}
        step={step}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

function Shifts({ shifts }: { shifts: Shift[] }): VNode {
  const sizeOf = ({ before, after, spread }: Shift) => (after - before) / (spread || 1);
  const reach = Math.max(1.5, ...shifts.map((shift) => Math.abs(sizeOf(shift))));
  return (
    <table id="shifts" class="forest">
      <caption class="note">The bars are in standard deviations of each column.</caption>
      <tbody>
        {shifts.map((shift) => {
          const { column, level, before, after, spread } = shift;
          const half = (50 * sizeOf(shift)) / reach;
          const word = (mean: number) => (level ? `${figure(100 * mean, 3)}%` : precise(mean, spread / 100));
          return (
            <tr key={`${column}=${level}`}>
              <th scope="row">{level ? `${column} = ${level}` : column}</th>
              <td>
                <svg width="100%" height={38} aria-hidden="true">
                  <rect
                    class={half > 0 ? "raises" : "lowers"}
                    x={`${50 + Math.min(half, 0)}%`}
                    width={`${Math.abs(half)}%`}
                    y={11}
                    height={16}
                    rx={2}
                  />
                  <line class="zero" x1="50%" x2="50%" y1={0} y2={38} />
                </svg>
              </td>
              <td class="number">
                {level ? `${signed(100 * (after - before), 2)} points` : signed(after - before, 3)}
                <small>
                  {word(before)} → {word(after)}
                </small>
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
