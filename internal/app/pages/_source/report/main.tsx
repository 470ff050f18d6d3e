import "./report.css";
import { render, type VNode } from "preact";
import { Histogram } from "../shared/charts";
import { EffectView } from "../shared/effect";
import { Code } from "../shared/notes";
import type { Data } from "./data";
import { Explorer } from "./explorer";
import { InSeries, WhatIfSection } from "./whatif";

function Generated({ data }: { data: Data }): VNode {
  return (
    <section id="generated">
      <h2>Real and generated</h2>
      <p class="note">
        <span class="swatch real" /> the table &nbsp; <span class="swatch generated" /> new rows from the fitted model.
        Where they differ, the model fits poorly. That they agree does not show that the graph is right.
      </p>
      <div id="histograms">
        {data.columns.map((column) => (
          <figure key={column.name}>
            <figcaption title={column.name}>{column.name}</figcaption>
            <Histogram column={column} width={156} height={92} />
          </figure>
        ))}
      </div>
    </section>
  );
}

function mount(id: string, content: VNode): void {
  const holder = document.getElementById(id);
  if (holder) render(content, holder);
}

const data = JSON.parse(document.getElementById("data")?.textContent ?? "") as Data;
if (data.answer) {
  mount(
    "leading",
    <section id="answer">
      <h2>
        The effect of {data.answer.cause} on {data.answer.outcome}
      </h2>
      <EffectView effect={data.answer} columns={data.columns} />
      <Code text={data.answer_command} />
    </section>,
  );
}
mount(
  "interactive",
  <>
    <Explorer data={data}>{data.is_series ? <InSeries data={data} /> : <WhatIfSection data={data} />}</Explorer>
    <Generated data={data} />
  </>,
);
