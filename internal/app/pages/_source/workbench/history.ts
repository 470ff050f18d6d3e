// The work, with undo. It outlives a reload of the page.
import { useEffect, useState } from "preact/hooks";
import type { Said, Session, Work } from "./work";

const mostSteps = 1000;

/** The other side of an edit: what was said before it or, once it is undone, after it. */
interface Step {
  label: string;
  said: Said;
}

interface State {
  work: Work;
  done: Step[];
  undone: Step[];
  /** Words the latest edit, undo or redo. */
  news: string;
  isSaved: boolean;
}

export interface History extends State {
  edit: (label: string, change: (said: Said) => Said) => void;
  /** Changes what undo leaves alone: the question, the sliders and the places. */
  set: (change: Partial<Omit<Work, keyof Said>>) => void;
  undo: () => void;
  redo: () => void;
  markSaved: () => void;
}

export function saidIn({ reading, discovery, knowledge, latent }: Said): Said {
  return { reading, discovery, knowledge, latent };
}

const storageKey = "etio-work";

function restored(session: Session): State {
  const fresh = { work: session.work, done: [], undone: [], news: "", isSaved: true };
  try {
    const kept = JSON.parse(sessionStorage.getItem(storageKey) ?? "{}") as {
      table?: string;
      work: Work;
      isSaved: boolean;
    };
    return kept.table === session.table ? { ...fresh, work: kept.work, isSaved: kept.isSaved } : fresh;
  } catch {
    return fresh; // the browser may refuse storage
  }
}

function travel(state: State, from: "done" | "undone"): State {
  const step = state[from].at(-1);
  if (!step) return state;
  const to = from === "done" ? "undone" : "done";
  return {
    ...state,
    work: { ...state.work, ...step.said },
    [from]: state[from].slice(0, -1),
    [to]: [...state[to], { label: step.label, said: saidIn(state.work) }],
    news: from === "done" ? `Undone: ${step.label}` : step.label,
    isSaved: false,
  };
}

export function useHistory(session: Session): History {
  const [state, setState] = useState(() => restored(session));
  const { work, isSaved } = state;
  useEffect(() => {
    try {
      sessionStorage.setItem(storageKey, JSON.stringify({ table: session.table, work, isSaved }));
    } catch {
      // Without storage, the warning below still guards the work.
    }
  }, [session.table, work, isSaved]);
  useEffect(() => {
    if (isSaved) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [isSaved]);
  return {
    ...state,
    edit: (label, change) =>
      setState((before) => {
        const said = saidIn(before.work);
        const done = [...before.done.slice(1 - mostSteps), { label, said }];
        return { work: { ...before.work, ...saidIn(change(said)) }, done, undone: [], news: label, isSaved: false };
      }),
    set: (change) => setState((before) => ({ ...before, work: { ...before.work, ...change } })),
    undo: () => setState((before) => travel(before, "done")),
    redo: () => setState((before) => travel(before, "undone")),
    markSaved: () => setState((before) => ({ ...before, isSaved: true })),
  };
}
