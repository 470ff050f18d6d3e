// Opening tables and saved work, by button or by dropping them, and saving.
import { useEffect, useState } from "preact/hooks";
import type { History } from "./history";
import { download, reasonOf, send } from "./server";
import type { Session, Work } from "./work";

export interface Files {
  open: (files: File[]) => void;
  save: () => void;
  /** Names the file that is being read. */
  reading: string;
  failure: string;
  dismiss: () => void;
  isDragging: boolean;
}

/** Saved work is told from a table in JSON by its first key, or else by its name. */
async function isWork(file: File): Promise<boolean> {
  return /\.work.*\.json$/i.test(file.name) || /"kind":\s*"etio-workbench"/.test(await file.slice(0, 200).text());
}

export function useFiles(session: Session, setSession: (session: Session) => void, history: History): Files {
  const [reading, setReading] = useState("");
  const [failure, setFailure] = useState("");
  const [isDragging, setDragging] = useState(false);

  const adopt = (work: Work, name: string) => {
    history.edit(`Opened ${name}`, () => work);
    history.set({ question: work.question, settings: work.settings, places: work.places });
    history.markSaved();
  };
  const openTable = async (file: File) => {
    if (file.size > session.upload_limit) {
      const limit = session.upload_limit / 2 ** 20;
      throw new Error(
        `${file.name} is larger than ${limit} MB; start etio serve with the file's name, which has no such limit`,
      );
    }
    const opened = await send<Session>("table", { query: { name: file.name }, body: file });
    // Work that was opened ahead of its table is kept.
    if (session.table) adopt(opened.work, file.name);
    history.set({ table: opened.work.table });
    setSession(opened);
  };
  const openAll = async (files: File[]) => {
    const areWork = await Promise.all(files.map(isWork));
    const [tables, works] = [files.filter((_, i) => !areWork[i]), files.filter((_, i) => areWork[i])];
    if (tables.length > 1 || works.length > 1)
      throw new Error("open one table, one file of saved work, or one of each");
    for (const file of tables) await openTable(file);
    for (const file of works) adopt(await send<Work>("work", { body: file }), file.name);
  };
  const open = (files: File[]) => {
    setFailure("");
    setReading(files.map(({ name }) => name).join(" and "));
    openAll(files)
      .catch((reason) => setFailure(`Not opened: ${reasonOf(reason)}`))
      .finally(() => setReading(""));
  };
  const save = () => {
    const { kind, format, ...rest } = history.work;
    download(
      `${rest.table.replace(/\.[^.]*$/, "")}.work.json`,
      JSON.stringify({ kind, format, ...rest }, null, 2) + "\n",
    );
    history.markSaved();
  };

  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
      if (event.type === "drop") open([...event.dataTransfer.files]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, listening);
    return () => listening.abort();
  });
  return { open, save, reading, failure, dismiss: () => setFailure(""), isDragging };
}
