// The frame of the page: the bar, the tabs, and what shows before there is a table.
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { count } from "../shared/format";
import { rove } from "../shared/roving";
import { type Bench, tabs, useBench } from "./bench";
import { Board } from "./board";
import { CheckPanel } from "./check";
import { ColumnsPanel } from "./columns";
import { Failure } from "./controls";
import { EffectPanel } from "./effect";
import { ExportPanel } from "./export";
import { type Files, useFiles } from "./files";
import { GraphPanel } from "./graph";
import { type History, useHistory } from "./history";
import { WhatIfPanel } from "./whatif";
import type { Session } from "./work";

export function App({ first }: { first: Session }): VNode {
  const [session, setSession] = useState(first);
  const history = useHistory(session);
  const files = useFiles(session, setSession, history);
  return (
    <>
      {session.table ? (
        <Workbench key={session.table} session={session} history={history} files={files} />
      ) : (
        <Welcome session={session} history={history} files={files} />
      )}
      {files.isDragging && <div class="dropping">Drop a table, or saved work</div>}
    </>
  );
}

interface Props {
  session: Session;
  history: History;
  files: Files;
}

function Logo(): VNode {
  return (
    <span class="logo">
      <svg width={24} height={24} aria-hidden="true">
        <path d="M5 6L12 18L19 6Z" />
        <circle cx={5} cy={6} r={3.5} />
        <circle cx={19} cy={6} r={3.5} />
        <circle cx={12} cy={18} r={3.5} />
      </svg>
      Etio
    </span>
  );
}

function OpenButton({ files, label, kind = "" }: { files: Files; label: string; kind?: string }): VNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" class={kind} title="Open a table, or saved work" onClick={() => input.current?.click()}>
        {label}
      </button>
      <input
        ref={input}
        id="file"
        type="file"
        hidden
        multiple
        onChange={({ currentTarget }) => {
          files.open([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

function FileNews({ files }: { files: Files }): VNode {
  return (
    <>
      {files.reading && <p class="working">Reading {files.reading}…</p>}
      {files.failure && (
        <Failure reason={files.failure}>
          <button type="button" onClick={files.dismiss}>
            Dismiss
          </button>
        </Failure>
      )}
    </>
  );
}

function Welcome({ session, history, files }: Props): VNode {
  return (
    <main class="welcome">
      <Logo />
      <h1>Build the causal graph together with your data</h1>
      <p class="muted">Etio proposes a graph. You correct it, see at once what follows, and ask for effects.</p>
      <div class="dropzone">
        <p>
          {history.work.table ? `The work is open. Now drop its table, ${history.work.table}` : "Drop a table here"}
        </p>
        <OpenButton files={files} label="Choose a file" kind="primary" />
        <p class="note">CSV, Excel or Parquet, up to {session.upload_limit / 2 ** 20} MB. It stays on this machine.</p>
      </div>
      <FileNews files={files} />
    </main>
  );
}

function useShortcuts({ undo, redo }: History, save: () => void): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const isTyping = event.target instanceof HTMLInputElement && event.target.type === "text";
      const ofEdits: Partial<Record<string, () => void>> = isTyping ? {} : { z: event.shiftKey ? redo : undo, y: redo };
      const key = event.key.toLowerCase();
      const action = key === "s" ? save : ofEdits[key];
      if (!action || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}

const panels = {
  Graph: GraphPanel,
  Effect: EffectPanel,
  "What if": WhatIfPanel,
  Check: CheckPanel,
  Export: ExportPanel,
};

function Workbench({ session, history, files }: Props): VNode {
  const bench = useBench(session, history);
  const { tab, table, graph } = bench;
  useShortcuts(history, files.save);
  useEffect(() => {
    document.title = `${session.work.table} · Etio`;
  }, [session]);
  const failed = [table, graph].find(({ failure }) => failure !== undefined);
  const Panel = tab === "Columns" ? null : panels[tab];
  return (
    <div class="shell">
      <Bar bench={bench} files={files} />
      <div class="alerts">
        <FileNews files={files} />
        {failed?.failure && (
          <Failure reason={failed.failure}>
            {bench.done.length > 0 && (
              <button type="button" onClick={bench.undo}>
                Undo the last edit
              </button>
            )}
            <button type="button" onClick={failed.retry}>
              Try again
            </button>
          </Failure>
        )}
      </div>
      <main aria-label={tab} data-tab={tab}>
        {Panel ? (
          <>
            <Board bench={bench} />
            <aside key={tab} class="panel">
              <Panel bench={bench} />
            </aside>
          </>
        ) : (
          <ColumnsPanel bench={bench} />
        )}
      </main>
    </div>
  );
}

function Bar({ bench, files }: { bench: Bench; files: Files }): VNode {
  const { answer } = bench.table;
  const [done, undone] = [bench.done.at(-1), bench.undone.at(-1)];
  return (
    <header class="bar">
      <div class="title">
        <Logo />
        <h1 title={bench.session.work.table}>{bench.session.work.table}</h1>
        {answer && (
          <span class="note">
            {count(answer.row_count, "row")}, {count(answer.columns.length, "column")}
          </span>
        )}
      </div>
      <div role="tablist" aria-label="Views" onKeyDown={rove}>
        {tabs.map((tab) => (
          <button
            key={tab}
            type="button"
            role="tab"
            aria-selected={tab === bench.tab}
            tabindex={tab === bench.tab ? 0 : -1}
            onFocus={() => bench.setTab(tab)}
            onClick={() => bench.setTab(tab)}
          >
            {tab}
          </button>
        ))}
      </div>
      <div class="actions">
        <button type="button" aria-disabled={!done} title={`Undo (Ctrl+Z) ${done?.label ?? ""}`} onClick={bench.undo}>
          Undo
        </button>
        <button
          type="button"
          aria-disabled={!undone}
          title={`Redo (Ctrl+Y) ${undone?.label ?? ""}`}
          onClick={bench.redo}
        >
          Redo
        </button>
        <OpenButton files={files} label="Open" />
        <button
          type="button"
          class={bench.isSaved ? "" : "primary"}
          title="Save the work as a file (Ctrl+S)"
          onClick={files.save}
        >
          Save
        </button>
      </div>
    </header>
  );
}
