// Inputs that are bound to a place in the problem.
import { batch } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { schemaAt, typeName } from "../json/schema";
import { parseValue, writeValue, type Path } from "../json/value";
import { RemoveButton, verbatim } from "../parts/controls";
import { Typeset } from "../parts/markup";
import { isAtFault } from "../solving";
import { get, remove, set, setJson } from "../work";

export const faultId = "problem-fault";

const faultMarks = (path: Path) =>
  isAtFault(path) ? { "aria-invalid": true, "aria-describedby": faultId } : {};

export const Group = (props: { title: string; hint?: string; children: ComponentChildren }) => (
  <fieldset>
    <legend>
      {props.title} {props.hint && <small>{props.hint}</small>}
    </legend>
    {props.children}
  </fieldset>
);

interface InputProps {
  path: Path;
  label?: string;
  placeholder?: string;
  /** Emptying the input removes the key. */
  optional?: boolean;
  class?: string;
}

export function Input({ path, label, optional, ...rest }: InputProps) {
  const value = get(...path);
  if (value !== undefined && typeof value !== "string") return <Json path={path} label={label} />;
  const schema = schemaAt(path);
  const isText = schema?.type === "string" || typeName(schema)?.startsWith("text");
  const write = (text: string) => {
    if (optional && !text) remove(...path);
    else set(path, text, isText);
  };
  return (
    <input
      {...verbatim}
      {...faultMarks(path)}
      {...rest}
      aria-label={label}
      value={value ?? ""}
      size={Math.max(value?.length ?? 0, 7) + 1}
      onInput={(event) => write(event.currentTarget.value)}
    />
  );
}

export function FormulaInput(props: InputProps) {
  const value = get(...props.path);
  if (get(...props.path, "repeat") !== undefined) return <Repeat path={props.path} />;
  return (
    <div class="grow">
      <Input {...props} class="code" />
      {typeof value === "string" && <Typeset formula={value} />}
    </div>
  );
}

/** Equations that are written out for each value of a counter. */
const Repeat = ({ path }: { path: Path }) => (
  <div class="grow list">
    <div class="bar">
      For <Input path={[...path, "repeat"]} label="Counter" class="short code" />
      from{" "}
      <Input path={[...path, "from"]} label="First count" class="short" placeholder="1" optional />
      to <Input path={[...path, "to"]} label="Last count" class="short" />
    </div>
    <div class="drawer">
      <TextList path={[...path, "equations"]} noun="repeated equation" areFormulas />
    </div>
  </div>
);

/** For what has no control of its own: its JSON, which is taken whenever it is whole. */
export function Json({ path, label }: { path: Path; label?: string }) {
  const [draft, setDraft] = useState<string>();
  const text = draft ?? writeValue(get(...path) ?? null);
  // In brackets, so that a comment at its end cannot swallow what follows it in the problem.
  const isWhole = (json: string) =>
    parseValue(json) !== undefined && parseValue(`[${json}]`) !== undefined;
  return (
    <textarea
      {...verbatim}
      {...faultMarks(path)}
      {...(!isWhole(text) && { "aria-invalid": true })}
      class="code"
      aria-label={label}
      rows={Math.min(Math.ceil(text.length / 38), 8)}
      value={text}
      onInput={({ currentTarget: { value } }) => {
        setDraft(value);
        if (isWhole(value)) setJson(path, value);
      }}
      onBlur={() => isWhole(text) && setDraft(undefined)}
    />
  );
}

interface ListProps {
  path: Path;
  /** What one item is called: "equation". */
  noun: string;
  placeholder?: string;
  areFormulas?: boolean;
  /** The key goes with its last item. */
  optional?: boolean;
}

/** A list of texts. One text alone stands for a list of one. */
export function TextList({ path, noun, placeholder, areFormulas, optional }: ListProps) {
  const value = get(...path) ?? [];
  const items = Array.isArray(value) ? value : [value];
  const Item = areFormulas ? FormulaInput : Input;
  const add = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    batch(() => {
      if (!Array.isArray(value)) set(path, items, true);
      set([...path, items.length], "");
    });
    setTimeout(() => currentTarget.previousElementSibling?.querySelector("input")?.focus());
  };
  const drop = (i: number) => {
    if (items.length > 1) remove(...path, i);
    else if (optional) remove(...path);
    else set(path, []);
  };
  return (
    <div class={areFormulas ? "list" : "list flowing"}>
      {items.map((_, i) => (
        <div key={i} class="row">
          <Item
            path={Array.isArray(value) ? [...path, i] : path}
            label={`${noun} ${i + 1}`}
            placeholder={placeholder}
            class="code"
          />
          <RemoveButton what={`${noun} ${i + 1}`} onClick={() => drop(i)} />
        </div>
      ))}
      <button class="quiet" onClick={add}>
        + Add {noun}
      </button>
    </div>
  );
}
