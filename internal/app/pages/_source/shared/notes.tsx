import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { sentence } from "./format";

export function Warnings({ messages }: { messages: string[] }): VNode | null {
  if (messages.length === 0) return null;
  return (
    <ul class="notice warnings" aria-label="Warnings">
      {messages.map((message, i) => (
        <li key={i}>{sentence(message)}</li>
      ))}
    </ul>
  );
}

/** Text to be run elsewhere, with a button that copies it. */
export function Code({ text }: { text: string }): VNode {
  const [outcome, setOutcome] = useState({ text: "", label: "" });
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome({ text, label: "Copied" });
    } catch {
      setOutcome({ text, label: "Select it by hand" });
    }
  };
  return (
    <div class="code">
      <code>{text}</code>
      <button type="button" class="screen-only" onClick={() => void copy()}>
        {outcome.text === text ? outcome.label : "Copy"}
      </button>
    </div>
  );
}
