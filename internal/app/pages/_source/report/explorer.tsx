// The graph, the list and the matrix, which share the slider, the picked column and the chosen pair.
import type { ComponentChildren, VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { Scatter } from "../shared/charts";
import { count, percent } from "../shared/format";
import { GraphView, Legend } from "../shared/graph";
import { arrange } from "../shared/layout";
import { describePair, isStated, joins, linkName, touches } from "../shared/links";
import type { Link, Pair } from "../shared/types";
import { useWidth } from "../shared/width";
import type { Data } from "./data";
import { Matrix } from "./matrix";

const leastThreshold = 10;

export function Explorer({ data, children }: { data: Data; children: ComponentChildren }): VNode {
  const { graph } = data;
  const first = graph.links.at(0);
  const [threshold, setThreshold] = useState(data.threshold);
  const [picked, setPicked] = useState<number | null>(null);
  const [chosen, setChosen] = useState<Pair>(first ? [first.from, first.to] : [0, 1]);
  const [holder, width] = useWidth();
  const places = useMemo(() => (width > 0 ? arrange(graph, width) : null), [graph, width]);
  const detail = useRef<HTMLElement>(null);
  const opener = useRef<Element | null>(null);

  // Where the slider starts, the links are exactly the model's.
  const passes = (link: Link) => link.adjacent >= threshold / 100;
  const shown = graph.links.filter((link) => passes(link) && (!link.spare || threshold < data.threshold));
  const isPicked = (link: { from: number; to: number }) => picked === null || touches(link, picked);
  const marked = shown.filter(isPicked);
  // One factor behind all columns would bury the graph in arcs.
  const suspects = graph.suspects.filter((pair) => pair.probability >= threshold / 100 && isPicked(pair));
  const arcs = suspects.slice(0, picked === null ? Math.max(3, graph.variables.length / 4) : undefined);

  const open = (pair: Pair) => {
    setChosen(pair);
    opener.current = document.activeElement;
    detail.current?.focus();
  };
  const pickedNote = picked !== null && (
    <button type="button" class="link" onClick={() => setPicked(null)}>
      Only those of {graph.variables[picked]}; show all.
    </button>
  );

  return (
    <>
      <section id="graph">
        <div class="heading row">
          <h2>What causes what</h2>
          <p class="row" hidden={graph.links.every(isStated)}>
            <label for="threshold">Show links from</label>
            <input
              id="threshold"
              type="range"
              min={Math.min(leastThreshold, data.threshold)}
              max={99}
              value={threshold}
              onInput={(event) => setThreshold(event.currentTarget.valueAsNumber)}
            />
            <output id="threshold-value" for="threshold">
              {threshold}%: {count(marked.length, "link")}
            </output>
          </p>
        </div>
        <div class="split">
          <figure>
            <div id="picture" class="picture" ref={holder}>
              {places && (
                <GraphView
                  {...{ graph, places, width, chosen, picked }}
                  links={shown}
                  suspects={arcs}
                  effect={data.answer}
                  onChoose={setChosen}
                  onPick={(node) => setPicked(node === picked || node >= graph.variables.length ? null : node)}
                />
              )}
            </div>
            <Legend links={shown} hasSuspects={arcs.length > 0} />
            <figcaption class="note">
              {data.is_series &&
                "This sums up the series: a bent arrow spans the lags that it names, and a straight link lies within one step. Each column’s own past is allowed for, and not drawn. "}
              {arcs.length < suspects.length &&
                `The likeliest ${arcs.length} of ${count(suspects.length, "hidden cause")} are drawn. `}
              <span class="screen-only">
                Choose a link to see it close up, or a column to pick out its links. Arrow keys move among them.
              </span>
            </figcaption>
          </figure>
          <aside
            id="detail"
            class="card"
            ref={detail}
            tabindex={-1}
            aria-label="The chosen pair; Escape goes back"
            onKeyDown={(event) => event.key === "Escape" && (opener.current as HTMLElement | null)?.focus()}
          >
            <Detail data={data} pair={chosen} />
          </aside>
        </div>
      </section>
      {children}
      <div class={`pair ${graph.variables.length > 30 ? "stacked" : ""}`}>
        <section id="links">
          <h2>Links</h2>
          <p class="note">The probability of a direct link, and of each of its directions. {pickedNote}</p>
          <LinkList data={data} links={marked} chosen={chosen} onOpen={open} />
        </section>
        <section id="matrix">
          <h2>Probability matrix</h2>
          <p class="note">
            The darker a cell, the likelier that its row directly causes its column. Those of the links listed are blue.{" "}
            {pickedNote}
          </p>
          <Matrix graph={graph} marked={marked} onOpen={open} />
        </section>
      </div>
    </>
  );
}

function Detail({ data, pair }: { data: Data; pair: Pair }): VNode {
  const { title, odds, link } = describePair(data.graph, pair);
  const [cause, effect] = (link ? [link.from, link.to] : pair).map((node) => data.columns[node]);
  const mechanism = link && data.mechanisms.at(data.graph.links.indexOf(link));
  const averaged = mechanism?.others.length ? `, averaged over ${mechanism.others.join(", ")}` : "";
  return (
    <>
      <div aria-live="polite">
        <h3 id="detail-title">{title}</h3>
        <p id="detail-odds">{odds}</p>
      </div>
      <Scatter cause={cause} effect={effect} curve={mechanism} />
      <p id="detail-note" class="note">
        {mechanism
          ? `Dots are rows of the table; the line is the fitted mechanism${averaged}.`
          : "Dots are rows of the table. The fitted model has no curve for this pair."}
        {mechanism && !link.decided && ` It is drawn as if ${cause.name} were the cause.`}
      </p>
    </>
  );
}

function LinkList(props: { data: Data; links: Link[]; chosen: Pair; onOpen: (pair: Pair) => void }): VNode {
  return (
    <div class="scroll tall">
      <table>
        <thead>
          <tr>
            <th scope="col">Link</th>
            {["Linked", "This way", "Reverse"].map((title) => (
              <th scope="col" class="number">
                {title}
              </th>
            ))}
            <th scope="col">Trend</th>
          </tr>
        </thead>
        <tbody>
          {props.links.map((link) => (
            <tr key={props.data.graph.links.indexOf(link)} class={joins(link, props.chosen) ? "chosen" : ""}>
              <th scope="row">
                <button type="button" class="link" onClick={() => props.onOpen([link.from, link.to])}>
                  {linkName(props.data.graph, link)}
                </button>{" "}
                {!link.decided && <span class="tag">undecided</span>}
              </th>
              {isStated(link) ? (
                <td colspan={3} class="number stated">
                  {link.basis}
                </td>
              ) : (
                [link.adjacent, link.probability, link.reverse].map((p) => <td class="number">{percent(p)}</td>)
              )}
              <td class={link.sign > 0 ? "raises" : "lowers"}>{["falls", "", "rises"][link.sign + 1]}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
