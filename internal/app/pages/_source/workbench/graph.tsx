// The panel in which the graph is edited.
import type { VNode } from "preact";
import { Warnings } from "../shared/notes";
import type { Bench } from "./bench";
import { Fold, Select, Switch, Text } from "./controls";
import { Inspector } from "./inspector";
import { Statements, Suggestions, Tiers } from "./knowledge";
import { NextQuestion } from "./next";
import type { Discovery } from "./work";

export function GraphPanel({ bench }: { bench: Bench }): VNode {
  const graph = bench.graph.answer;
  const warnings = graph?.warnings.map(({ message }) => message) ?? [];
  return (
    <>
      {graph && <Inspector bench={bench} graph={graph} />}
      {graph && <NextQuestion bench={bench} graph={graph} />}
      {warnings.length > 0 && (
        <Fold title="Warnings" badge={warnings.length} isOpen>
          <Warnings messages={warnings} />
        </Fold>
      )}
      <Statements bench={bench} />
      <Tiers bench={bench} />
      {graph && <Suggestions bench={bench} graph={graph} />}
      <Settings bench={bench} />
      <Keys />
    </>
  );
}

function Settings({ bench }: { bench: Bench }): VNode {
  const { discovery, reading } = bench.work;
  const set = (what: string, change: Discovery) =>
    bench.edit(`You changed ${what}`, (said) => ({ ...said, discovery: { ...said.discovery, ...change } }));
  return (
    <Fold title="How the graph is found">
      <div class="fields">
        <Select
          label="Method"
          none="default"
          value={discovery.method}
          options={bench.session.methods}
          onChange={(method) => set("the method", { method })}
        />
        <Select
          label="Effort"
          value={discovery.effort || "normal"}
          options={["normal", "high"]}
          onChange={(effort) => set("the effort", { effort })}
        />
        <Text
          label="Threshold, between 0 and 1"
          hint="0.5"
          pattern="0?\.\d+"
          value={discovery.threshold}
          onChange={(text) => set("the threshold", { threshold: Number(text) || undefined })}
        />
        <Text
          label="Seed"
          hint="0"
          pattern="0|[1-9]\d{0,18}"
          value={discovery.seed}
          onChange={(seed) => set("the seed", { seed: seed || undefined })}
        />
        {reading.time && (
          <Text
            label="Largest lag"
            hint="chosen by the data"
            pattern="\d{1,4}"
            value={discovery.lags}
            onChange={(text) => set("the lags", { lags: Number(text) || undefined })}
          />
        )}
      </div>
      <Switch
        label="Count the columns’ names as evidence"
        isOn={discovery.use_names}
        onChange={(use_names) => set("the use of names", { use_names })}
      />
    </Fold>
  );
}

const keys = [
  ["Tab, arrows", "Reach the links or the columns, and move among them"],
  ["C, R, X, D", "Confirm, reverse or forbid the chosen link, or leave it to the data"],
  ["Enter", "Choose a column; with Shift, or Shift and a click, a second one to link it to"],
  ["Shift+arrows", "Move a column, as dragging does"],
  ["Ctrl+Z, Y, S", "Undo, redo, save"],
];

function Keys(): VNode {
  return (
    <Fold title="Keys">
      <table>
        <tbody>
          {keys.map(([key, action]) => (
            <tr key={key}>
              <th scope="row">
                <kbd>{key}</kbd>
              </th>
              <td>{action}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Fold>
  );
}
