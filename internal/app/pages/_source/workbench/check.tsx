// Whether the data contradicts the graph.
import type { VNode } from "preact";
import { count, sentence } from "../shared/format";
import { Warnings } from "../shared/notes";
import type { Bench } from "./bench";
import { Awaited } from "./controls";
import { useAnswer } from "./server";
import type { CheckAnswer } from "./work";

export function CheckPanel({ bench }: { bench: Bench }): VNode {
  const asked = useAnswer<CheckAnswer>("check", bench.session.table, bench.request, bench.table.isCurrent);
  const show = (pair: [string, string]) => {
    bench.select(pair);
    bench.setTab("Graph");
  };
  return (
    <>
      <h2>Does the data contradict the graph?</h2>
      <p class="note">
        Each missing link claims that two columns are independent, given some others. The check tests those claims.
      </p>
      <Awaited asked={asked} doing="Testing">
        {(check) => (
          <>
            <Verdict check={check} />
            <ul id="findings" class="lines">
              {check.findings?.map(({ variables, message }) => (
                <li key={message}>
                  <span>{sentence(message)}</span>
                  <button type="button" aria-label={`Edit ${variables.join(" and ")}`} onClick={() => show(variables)}>
                    Edit
                  </button>
                </li>
              ))}
            </ul>
            <Warnings messages={check.warnings.map(({ message }) => message)} />
          </>
        )}
      </Awaited>
    </>
  );
}

function Verdict({ check: { verdict, tests, findings, shuffles, shuffles_as_good } }: { check: CheckAnswer }): VNode {
  const verdicts: Partial<Record<string, string[]>> = {
    contradicted: [
      "The data contradicts this graph",
      `It rejects ${findings?.length} of ${count(tests, "claim")}. Each points to a missing link, a wrong arrow or a hidden cause.`,
    ],
    consistent: [
      "The data is consistent with this graph",
      `It rejects none of ${count(tests, "claim")}. That is no proof: other graphs pass too, and this one was fitted to the same rows.`,
    ],
  };
  const [title, text] = verdicts[verdict] ?? [
    "The data cannot test this graph",
    "The graph makes no claim that tells it from others.",
  ];
  return (
    <div id="verdict" class={`notice ${verdict}`} role="status">
      <h3>{title}</h3>
      <p>
        {text}{" "}
        {shuffles > 0 && `Of ${count(shuffles, "graph")} with the names shuffled, ${shuffles_as_good} fit as well.`}
      </p>
    </div>
  );
}
