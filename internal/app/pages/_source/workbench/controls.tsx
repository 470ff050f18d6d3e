// Form controls, and the frame of an answer that may be on its way.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { sentence } from "../shared/format";
import { without } from "./edits";
import type { Asked } from "./server";

export type Option = string | readonly [value: string, label: string];

interface SelectProps {
  label: string;
  /** Keeps the label for screen readers only. */
  isBare?: boolean;
  value?: string;
  /** Words the option of choosing nothing. */
  none?: string;
  options: readonly Option[];
  onChange: (value: string) => void;
}

export function Select({ label, isBare, value = "", none, options, onChange }: SelectProps): VNode {
  const select = (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {none !== undefined && <option value="">{none}</option>}
      {options
        .map((option) => (typeof option === "string" ? [option, option] : option))
        .map(([own, text]) => (
          <option key={own} value={own}>
            {text}
          </option>
        ))}
    </select>
  );
  return isBare ? select : <Field label={label}>{select}</Field>;
}

function Field({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

/** A choice that acts only when its button is pressed, so that arrow keys can pass over the options. */
export function Adder(props: {
  label: string;
  verb: string;
  options: readonly Option[];
  onAdd: (value: string) => void;
}): VNode {
  const [value, setValue] = useState("");
  const add = () => {
    if (value) props.onAdd(value);
    setValue("");
  };
  return (
    <span class="adder">
      <Select
        isBare
        label={props.label}
        none={`${props.label}…`}
        value={value}
        options={props.options}
        onChange={setValue}
      />
      <button type="button" aria-disabled={!value} onClick={add}>
        {props.verb}
      </button>
    </span>
  );
}

interface TextProps {
  label: string;
  value?: string | number;
  hint?: string;
  /** A regular expression that the text must match. */
  pattern?: string;
  onChange: (text: string) => void;
}

/** Text that counts once Enter is pressed or the focus leaves. */
export function Text({ label, value = "", hint, pattern, onChange }: TextProps): VNode {
  const [draft, setDraft] = useState<string | null>(null);
  return (
    <Field label={label}>
      <input
        type="text"
        aria-label={label}
        value={draft ?? value}
        placeholder={hint}
        pattern={pattern}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onChange={({ currentTarget }) => {
          if (!currentTarget.reportValidity()) return;
          onChange(currentTarget.value.trim());
          setDraft(null);
        }}
      />
    </Field>
  );
}

/** Reads text whose items stand between semicolons. */
export function items(text: string): string[] {
  return text.split(";").flatMap((item) => item.trim() || []);
}

export function Switch({
  label,
  isOn = false,
  onChange,
}: {
  label: string;
  isOn?: boolean;
  onChange: (isOn: boolean) => void;
}): VNode {
  return (
    <label class="switch">
      <input type="checkbox" checked={isOn} onChange={(event) => onChange(event.currentTarget.checked)} /> {label}
    </label>
  );
}

export function Ticks(props: {
  label: string;
  names: string[];
  ticked?: string[];
  onChange: (names: string[]) => void;
}): VNode {
  const { label, names, ticked = [], onChange } = props;
  return (
    <fieldset class="ticks">
      <legend>{label}</legend>
      {names.map((name) => (
        <Switch
          key={name}
          label={name}
          isOn={ticked.includes(name)}
          onChange={(isOn) => onChange(isOn ? [...ticked, name] : without(ticked, name))}
        />
      ))}
    </fieldset>
  );
}

export function Remove({ what, onClick }: { what: string; onClick: () => void }): VNode {
  return (
    <button type="button" class="remove" aria-label={`Remove ${what}`} title={`Remove ${what}`} onClick={onClick}>
      ×
    </button>
  );
}

export function Failure({ reason, children }: { reason: string; children?: ComponentChildren }): VNode {
  return (
    <div class="notice failure row" role="alert">
      <span>{sentence(reason)}</span>
      {children}
    </div>
  );
}

/** Shows an answer, faded while a newer one is on its way, or the reason why there is none. */
export function Awaited<Answer>(props: {
  asked: Asked<Answer>;
  doing: string;
  children: (answer: Answer) => ComponentChildren;
}): VNode {
  const { answer, failure, isCurrent, retry } = props.asked;
  if (failure !== undefined) {
    return (
      <Failure reason={failure}>
        <button type="button" onClick={retry}>
          Try again
        </button>
      </Failure>
    );
  }
  return (
    <div class="awaited" aria-busy={!isCurrent}>
      {!isCurrent && <p class="working">{props.doing}…</p>}
      <div class="content">{answer !== undefined && props.children(answer)}</div>
    </div>
  );
}

/** A part of a panel that folds away. */
export function Fold(props: { title: string; badge?: number; isOpen?: boolean; children: ComponentChildren }): VNode {
  const [isOpen, setOpen] = useState(props.isOpen ?? false);
  return (
    <details class="fold" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {props.title} {props.badge ? <span class="badge">{props.badge}</span> : null}
      </summary>
      {props.children}
    </details>
  );
}
