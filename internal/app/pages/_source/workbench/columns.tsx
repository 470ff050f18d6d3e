// How each column is read, and what it is for.
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Histogram } from "../shared/charts";
import { percent } from "../shared/format";
import { Warnings } from "../shared/notes";
import type { Column, Kind } from "../shared/types";
import type { Bench } from "./bench";
import { Fold, items, Select, Switch, Text } from "./controls";
import { type ColumnRole, without, withReading, withRole } from "./edits";
import { TierSelect } from "./knowledge";
import { designRoles, type Reading } from "./work";

const kinds: Kind[] = ["continuous", "count", "binary", "ordinal", "categorical"];

const roles: Record<ColumnRole, [label: string, meaning: string]> = {
  variable: ["in the graph", ""],
  excluded: ["left out", "Left out."],
  cluster: ["cluster", "Rows that share its value are not independent."],
  unit: ["unit", "Tells whose rows these are, in a panel."],
  time: ["time", "Puts the rows in order of time."],
  row_weights: ["row weight", "Weighs each row, as in a survey."],
  frequency: ["frequency", "Counts the observations that each row stands for."],
  intervened: ["intervened", "Names the columns that were set in each row."],
  condition: ["condition", "Names each row’s experiment or batch."],
};

export function ColumnsPanel({ bench }: { bench: Bench }): VNode {
  const { reading } = bench.work;
  const { answer } = bench.table;
  const names = new Set([
    ...bench.columns.map(({ name }) => name),
    ...(answer?.set_aside.map(({ name }) => name) ?? []),
    ...(reading.exclude ?? []),
    ...designRoles.flatMap((role) => reading[role] || []),
  ]);
  // A row stays where it is when its role changes.
  const order = useRef(new Set<string>());
  for (const name of names) order.current.add(name);
  const warnings = (bench.graph.isCurrent ? bench.graph.answer : answer)?.warnings ?? [];
  return (
    <section id="columns" aria-busy={!bench.table.isCurrent && bench.table.failure === undefined}>
      <h2>How each column is read</h2>
      <p class="note">
        Etio has guessed each kind. Correct what is wrong, and say which columns describe the rows instead of causing
        anything.
      </p>
      <Warnings messages={warnings.map(({ message }) => message)} />
      <table>
        <thead>
          <tr>
            {["Column", "Shape", "Gaps", "Kind", "Role", "Order in time"].map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...order.current]
            .filter((name) => names.has(name))
            .map((name) => (
              <Row key={name} bench={bench} name={name} />
            ))}
        </tbody>
      </table>
      <Dialect bench={bench} />
    </section>
  );
}

function Row({ bench, name }: { bench: Bench; name: string }): VNode {
  const { reading } = bench.work;
  const column = bench.columns.find((other) => other.name === name);
  const aside = bench.table.answer?.set_aside.find((other) => other.name === name);
  const isLeftOut = reading.exclude?.includes(name) || (aside && !reading.keep?.includes(name));
  const role = designRoles.find((other) => reading[other] === name) ?? (isLeftOut ? "excluded" : "variable");
  const setRole = (to: ColumnRole) =>
    bench.edit(`You made ${name} “${roles[to][0]}”`, (said) => withRole(said, name, to, !column));
  return (
    <tr class={column ? "" : "muted"}>
      <th scope="row">
        {name}
        {column && <Values bench={bench} column={column} />}
      </th>
      {column ? (
        <>
          <td>
            <Histogram column={column} width={150} height={52} />
          </td>
          <td class={column.missing > 0 ? "gaps" : "no-gaps muted"}>
            {column.missing > 0
              ? `${column.missing.toLocaleString("en")} missing (${percent(column.missing / (bench.table.answer?.row_count ?? 1))})`
              : "none"}
          </td>
          <td>
            <KindControls bench={bench} column={column} />
          </td>
        </>
      ) : (
        <td colspan={3}>{aside && role === "excluded" ? `Set aside: ${aside.reason}.` : roles[role][1]}</td>
      )}
      <td key="role">
        <Select
          isBare
          label={`Role of ${name}`}
          value={role}
          options={Object.entries(roles).map(([value, [label]]) => [value, label])}
          onChange={(to) => setRole(to as ColumnRole)}
        />
      </td>
      <td key="tier">{column && <TierSelect bench={bench} name={name} />}</td>
    </tr>
  );
}

function withLevels(reading: Reading, name: string, levels: string[] | null): Reading["levels"] {
  const others = Object.entries(reading.levels ?? {}).filter(([other]) => other !== name);
  return Object.fromEntries(levels ? [...others, [name, levels]] : others);
}

/** A column's range or, for ordered labels, buttons that change their order. */
function Values({ bench, column: { name, kind, levels, range } }: { bench: Bench; column: Column }): VNode {
  if (kind !== "ordinal" || !levels) return <small>{range}</small>;
  const lower = (at: number) => {
    const order = levels.toSpliced(at - 1, 2, levels[at], levels[at - 1]);
    bench.edit(`You reordered the labels of ${name}`, (said) =>
      withReading(said, { levels: withLevels(said.reading, name, order) }),
    );
  };
  return (
    <small class="row">
      {levels.map((level, at) =>
        at === 0 ? (
          level
        ) : (
          <button
            key={level}
            type="button"
            class="chip"
            title={`Put ${level} before ${levels[at - 1]}`}
            onClick={() => lower(at)}
          >
            ‹ {level}
          </button>
        ),
      )}
    </small>
  );
}

function KindControls({ bench, column }: { bench: Bench; column: Column }): VNode {
  const { name } = column;
  const { reading } = bench.work;
  const stated = Object.entries(reading.type ?? {}).find(([other]) => other === name)?.[1];
  const isLogged = reading.log?.includes(name) ?? false;
  const setKind = (kind: Kind) => {
    const levels = withLevels(reading, name, kind === "ordinal" ? column.levels : null);
    bench.edit(`You made ${name} ${kind}`, (said) =>
      withReading(said, { type: { ...reading.type, [name]: kind }, levels }),
    );
  };
  const setLog = (isOn: boolean) =>
    bench.edit(`You ${isOn ? "took" : "dropped"} the logarithm of ${name}`, (said) =>
      withReading(said, { log: isOn ? [...(reading.log ?? []), name] : without(reading.log, name) }),
    );
  return (
    <div class="row">
      <Select
        isBare
        label={`Kind of ${name}`}
        value={stated ?? column.kind}
        options={kinds}
        onChange={(kind) => setKind(kind as Kind)}
      />
      {(isLogged || (!column.discrete && column.ends[0] > 0)) && (
        <Switch label="log" isOn={isLogged} onChange={setLog} />
      )}
    </div>
  );
}

function Dialect({ bench }: { bench: Bench }): VNode {
  const { reading } = bench.work;
  const set = (change: Reading) => bench.edit("You changed how the file is read", (said) => withReading(said, change));
  return (
    <Fold title="How the file is read">
      <div class="fields">
        <Text
          label="Also missing"
          hint="-999; age=99"
          value={reading.missing?.join("; ")}
          onChange={(text) => set({ missing: items(text) })}
        />
        <Select
          label="Separator"
          none="detect"
          value={reading.separator}
          options={[
            [",", "comma"],
            [";", "semicolon"],
            ["\t", "tab"],
            ["|", "bar"],
            [" ", "spaces"],
          ]}
          onChange={(separator) => set({ separator })}
        />
        <Select
          label="Decimal mark"
          none="detect"
          value={reading.decimal}
          options={[
            [".", "point"],
            [",", "comma"],
          ]}
          onChange={(decimal) => set({ decimal })}
        />
        <Select
          label="First row"
          none="detect"
          value={reading.header?.toString()}
          options={[
            ["true", "holds names"],
            ["false", "holds values"],
          ]}
          onChange={(text) => set({ header: text ? text === "true" : undefined })}
        />
        <Text
          label="Lines to skip"
          hint="0"
          pattern="\d{1,6}"
          value={reading.skip}
          onChange={(text) => set({ skip: Number(text) || undefined })}
        />
        <Text label="Sheet" hint="of a workbook" value={reading.sheet} onChange={(sheet) => set({ sheet })} />
      </div>
    </Fold>
  );
}
