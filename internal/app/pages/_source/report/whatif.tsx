import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { outcomeTitle, Response } from "../shared/charts";
import { Forest } from "../shared/forest";
import { bounds, cell, percent, signed, step } from "../shared/format";
import { joins } from "../shared/links";
import { Code, Warnings } from "../shared/notes";
import type { Data, WhatIf } from "./data";

/** The curve that stands out most from its interval and from the doubt about its path. */
function clearest(data: Data): WhatIf | undefined {
  const clarity = ({ cause, outcome, contrasts: [{ estimate, low, high }] }: WhatIf) =>
    (data.path[cause][outcome] * Math.abs(estimate)) / (Math.abs(estimate) + 3 * ((high ?? 0) - (low ?? 0)) || 1);
  return data.what_ifs.toSorted((a, b) => clarity(b) - clarity(a)).at(0);
}

function shellWord(text: string): string {
  return /^[\w./+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function WhatIfSection({ data }: { data: Data }): VNode {
  const [asked, setAsked] = useState<Pick<WhatIf, "cause" | "outcome" | "level">>(
    () => clearest(data) ?? { cause: 0, outcome: 1, level: null },
  );
  const [cause, outcome] = [data.columns[asked.cause], data.columns[asked.outcome]];
  const ofCause = data.what_ifs.filter((curve) => curve.cause === asked.cause);
  const levels = ofCause.filter((curve) => curve.outcome === asked.outcome);
  const curve = levels.find(({ level }) => level === asked.level) ?? levels.at(0);
  const level = curve?.level ?? (outcome.kind === "categorical" ? outcome.bins[0] : null);
  const watched = level === null ? outcome.name : `${outcome.name}=${outcome.levels?.[level] ?? level}`;
  return (
    <section id="what-if">
      <div class="heading row">
        <h2>What if</h2>
        <p class="row">
          <label for="cause">Set</label>
          <select
            id="cause"
            value={asked.cause}
            onChange={(event) => setAsked({ ...asked, cause: Number(event.currentTarget.value) })}
          >
            {data.columns.map((column, i) => (
              <option value={i}>{column.name}</option>
            ))}
          </select>
          <label for="outcome">and watch</label>
          <select
            id="outcome"
            value={asked.outcome}
            onChange={(event) => setAsked({ ...asked, outcome: Number(event.currentTarget.value), level: null })}
          >
            {data.columns.map((column, i) => (
              <option value={i}>
                {column.name + (ofCause.some((other) => other.outcome === i) ? "" : " (no curve)")}
              </option>
            ))}
          </select>
          {levels.length > 1 && (
            <select
              id="level"
              aria-label="The level to watch"
              value={level ?? undefined}
              onChange={(event) => setAsked({ ...asked, level: Number(event.currentTarget.value) })}
            >
              {levels.map((other) => (
                <option value={other.level ?? undefined}>{cell(outcome, other.level ?? 0)}</option>
              ))}
            </select>
          )}
        </p>
      </div>
      <div class="split">
        <div id="what-if-chart">
          {curve && <Response cause={cause} outcome={outcome} curve={curve} />}
          {curve && curve.contrasts.length > 1 && (
            <Forest rows={curve.contrasts.map((value) => ({ label: step(value.from, value.to).join(" → "), value }))} />
          )}
          <Warnings messages={curve?.cautions.map((at) => data.cautions[at]) ?? []} />
        </div>
        <div class="card">
          <p id="what-if-answer" aria-live="polite">
            {curve ? describeResponse(data, curve) : describeNoResponse(data, asked.cause, asked.outcome)}
          </p>
          {curve && (
            <p class="note">
              These are the fitted model’s figures under one graph, and do not follow the slider. The command adds the
              doubt about the graph
              {data.path[curve.cause][curve.outcome] < 1 && ", and gives this one as “if a path leads there”"}.
              {data.command.endsWith("--estimator model") && " Without --estimator model it is doubly robust."}
            </p>
          )}
          {cause !== outcome && (
            <Code text={`${data.command} --cause ${shellWord(cause.name)} --outcome ${shellWord(watched)}`} />
          )}
        </div>
      </div>
    </section>
  );
}

export function InSeries({ data }: { data: Data }): VNode {
  const link = data.graph.links.find(({ decided, spare }) => decided && !spare) ?? { from: 0, to: 1 };
  const [cause, outcome] = [link.from, link.to].map((node) => shellWord(data.columns[node].name));
  return (
    <section id="what-if">
      <h2>What if</h2>
      <p class="note">
        In a series an effect unfolds over time. This command follows one step by step, and a report made with --cause
        and --outcome draws it.
      </p>
      <Code text={`${data.command} --cause ${cause} --outcome ${outcome}`} />
    </section>
  );
}

function describeResponse(data: Data, curve: WhatIf): string {
  const [cause, outcome] = [data.columns[curve.cause], data.columns[curve.outcome]];
  const largest = curve.contrasts.reduce((a, b) => (Math.abs(b.estimate) > Math.abs(a.estimate) ? b : a));
  const [from, to] = step(largest.from, largest.to);
  const what =
    curve.level === null
      ? `mean ${outcome.levels ? "rank " : ""}of ${outcome.name}`
      : outcomeTitle(outcome, curve.level);
  const path = data.path[curve.cause][curve.outcome];
  return (
    `Setting ${cause.name} from ${from} to ${to} changes the ${what} by ${signed(largest.estimate)} (95% interval ${bounds(largest)}).` +
    (path < 0.95
      ? ` That holds only if ${cause.name} does lead to ${outcome.name}, which is ${percent(path)} likely.`
      : "")
  );
}

function describeNoResponse(data: Data, from: number, to: number): string {
  const [cause, outcome, path] = [data.columns[from].name, data.columns[to].name, data.path[from][to]];
  if (from === to) return "Choose two different columns.";
  if (data.graph.links.some((link) => joins(link, [from, to]) && !link.decided && !link.spare)) {
    return `The link between ${cause} and ${outcome} is undecided, but pointing it this way would close a cycle with decided links. The command averages over the graphs that are possible.`;
  }
  if (data.discovered) {
    return (
      `No graph tried here leads from ${cause} to ${outcome}; ${percent(path)} of those that the data allows do. ` +
      `Discovery can miss or reverse a link, so this does not rule an effect out. The command also gives the effect if ${cause} comes first.`
    );
  }
  if (path > 0) {
    return `A path from ${cause} to ${outcome} exists for ${percent(path)} of the ways to direct the undecided links. The command averages over them.`;
  }
  return `No effect: the supplied graph has no path from ${cause} to ${outcome}.`;
}
