// Requests to the program that served the page.
import { useEffect, useState } from "preact/hooks";

const token = new URLSearchParams(location.search).get("token") ?? "";

interface Sending {
  query?: Record<string, string>;
  body?: BodyInit;
  signal?: AbortSignal;
}

/** Returns a route's answer, or throws its reason. */
export async function send<Answer>(route: string, { query, body, signal }: Sending = {}): Promise<Answer> {
  const address = `/api/${route}?${new URLSearchParams({ ...query, token }).toString()}`;
  const response = await fetch(address, { method: body === undefined ? "GET" : "POST", body, signal }).catch(() => {
    throw new Error("etio serve does not answer; if it has stopped, save your work and open that when it runs again");
  });
  const answer: unknown = await response.json();
  if (!response.ok) throw new Error((answer as { error: string }).error);
  return answer as Answer;
}

export function reasonOf(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure);
}

/** The state of a route's latest request. */
export interface Asked<Answer> {
  /** The last good answer, which stays while a newer request runs or after it has failed. */
  answer?: Answer;
  /** Tells that the answer is to the request as it now stands. */
  isCurrent: boolean;
  failure?: string;
  retry: () => void;
}

/** Asks whenever the request changes, and cancels the one before. It holds back until it is due. */
export function useAnswer<Answer>(route: string, table: string, request: object, isDue: boolean): Asked<Answer> {
  const body = JSON.stringify(request);
  const key = table + body;
  const [good, setGood] = useState<{ key: string; table: string; answer: Answer }>();
  const [bad, setBad] = useState<{ key: string; reason: string }>();
  const isCurrent = good?.key === key;
  const failure = bad?.key === key && !isCurrent ? bad.reason : undefined;
  const isWanted = isDue && !isCurrent && failure === undefined;
  useEffect(() => {
    if (!isWanted) return;
    const controller = new AbortController();
    const { signal } = controller;
    send<Answer>(route, { query: { table }, body, signal }).then(
      (answer) => signal.aborted || setGood({ key, table, answer }),
      (reason) => signal.aborted || setBad({ key, reason: reasonOf(reason) }),
    );
    return () => controller.abort();
  }, [key, isWanted]);
  return {
    answer: good?.table === table ? good.answer : undefined,
    isCurrent,
    failure,
    retry: () => setBad(undefined),
  };
}

/** Hands a file to the browser, which saves it. */
export function download(name: string, content: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
