// Files to take away, and the calls that give the page's answers elsewhere.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Code } from "../shared/notes";
import type { Bench } from "./bench";
import { Awaited, Failure } from "./controls";
import { download, reasonOf, send, useAnswer } from "./server";
import type { Recipe } from "./work";

const graphFormats = {
  svg: "SVG",
  json: "JSON",
  csv: "CSV",
  dot: "DOT",
  gml: "GML",
  dagitty: "dagitty",
  tetrad: "Tetrad",
};
const titles: Record<string, string> = {
  discover: "The graph",
  effect: "The effect",
  sample: "The rows behind What if",
  check: "The check",
};
const neededFiles: Record<string, string> = { knowledge: "knowledge.yaml", json: "graph.json" };

export function ExportPanel({ bench }: { bench: Bench }): VNode {
  const { question, settings, session } = bench;
  const request = { ...bench.request, question, settings };
  const recipes = useAnswer<Recipe[]>("calls", session.table, request, bench.table.isCurrent);
  const [language, setLanguage] = useState<"shell" | "python">("shell");
  const [making, setMaking] = useState("");
  const [failure, setFailure] = useState("");
  const fetchFile = (format: string) => {
    if (making) return;
    setMaking(format);
    setFailure("");
    send<{ name: string; content: string }>("export", {
      query: { table: session.table, format },
      body: JSON.stringify(request),
    })
      .then(({ name, content }) => download(name, content))
      .catch((reason) => setFailure(reasonOf(reason)))
      .finally(() => setMaking(""));
  };
  const button = (format: string, label: string, kind = "") => (
    <button
      type="button"
      class={`${kind} ${making === format ? "working" : ""}`}
      aria-disabled={making !== ""}
      onClick={() => fetchFile(format)}
    >
      {label}
    </button>
  );
  return (
    <>
      <h2>Files</h2>
      {failure && <Failure reason={failure} />}
      <ul class="lines">
        <li>
          <span>
            One page to share{bench.effect && ", led by your question"}. It holds up to 600 of the table’s rows.
          </span>
          {button("report", "Report", "primary")}
        </li>
        <li>
          <span>
            Your links and tiers, for <code>--knowledge</code>. Hidden causes go with the graph.
          </span>
          {button("knowledge", "Knowledge")}
        </li>
      </ul>
      <p class="row">The graph as {Object.entries(graphFormats).map(([format, label]) => button(format, label))}</p>
      <div class="row heading">
        <h2>The same answers elsewhere</h2>
        <span class="segments">
          {(["shell", "python"] as const).map((own) => (
            <button type="button" aria-pressed={own === language} onClick={() => setLanguage(own)}>
              {own === "shell" ? "Command" : "Python"}
            </button>
          ))}
        </span>
      </div>
      <Awaited asked={recipes} doing="Writing">
        {(answer) =>
          answer.map((recipe) => (
            <div key={recipe.command} id={`call-${recipe.command}`}>
              <h4>{titles[recipe.command]}</h4>
              <Code text={language === "shell" ? recipe.shell : `import etio\n\n${recipe.python}`} />
              {recipe.needs.length > 0 && (
                <p class="note row">
                  It reads {recipe.needs.map((format) => button(format, neededFiles[format], "link"))}
                </p>
              )}
            </div>
          ))
        }
      </Awaited>
    </>
  );
}
