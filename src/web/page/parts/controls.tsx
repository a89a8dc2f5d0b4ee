// The small controls that several screens share.
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Files } from "../../engine/protocol";
import { sideEngine, Task } from "../engine";
import { readFiles } from "../files";
import { notice } from "../storage";

/** For text that is mathematics, which a phone should not correct. */
export const verbatim = {
  autocapitalize: "off",
  autocomplete: "off",
  autocorrect: "off",
  spellcheck: false,
} as const;

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
export const inWords = (key: string) => capitalized(key.replaceAll("_", " "));

export type Choices = (readonly [value: string, title: string])[];

export function Select(props: {
  label?: string;
  value: string;
  choices: Choices;
  onChoose: (value: string) => void;
}) {
  const { value, choices } = props;
  const all = choices.some(([known]) => known === value) ? choices : [[value, value], ...choices];
  return (
    <select
      aria-label={props.label}
      value={value}
      onChange={(event) => props.onChoose(event.currentTarget.value)}
    >
      {all.map(([known, title]) => (
        <option key={known} value={known}>
          {title}
        </option>
      ))}
    </select>
  );
}

export const Labelled = (props: { label: ComponentChildren; children: ComponentChildren }) => (
  <label class="labelled">
    <span>{props.label}</span>
    {props.children}
  </label>
);

export const Checkbox = (props: {
  label: string;
  checked: boolean;
  onToggle: (checked: boolean) => void;
}) => (
  <label class="checkbox">
    <input
      type="checkbox"
      checked={props.checked}
      onChange={(event) => props.onToggle(event.currentTarget.checked)}
    />
    {props.label}
  </label>
);

/** Its contents are drawn only once it is opened. */
export function Details({ summary, children }: { summary: string; children: ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && children}
    </details>
  );
}

export const RemoveButton = ({ what, onClick }: { what: string; onClick: () => void }) => (
  <button type="button" class="quiet icon" aria-label={`Remove ${what}`} onClick={onClick}>
    ×
  </button>
);

export function Stepper(props: {
  label: string;
  /** What is counted, for a screen reader: "rows of W1". */
  what: string;
  count: number;
  onCount: (count: number) => void;
}) {
  const { what, count, onCount } = props;
  return (
    <span class="stepper">
      {props.label}
      <button
        type="button"
        class="icon"
        aria-label={`Fewer ${what}`}
        aria-disabled={count <= 1}
        onClick={() => onCount(Math.max(count - 1, 1))}
      >
        −
      </button>
      <span aria-live="polite">{count}</span>
      <button
        type="button"
        class="icon"
        aria-label={`More ${what}`}
        onClick={() => onCount(count + 1)}
      >
        +
      </button>
    </span>
  );
}

export function Tabs<Name extends string>(props: {
  label: string;
  names: Name[];
  chosen: Name;
  onChoose: (name: Name) => void;
}) {
  const { names, chosen, onChoose } = props;
  const onKeyDown = (event: KeyboardEvent) => {
    const at = names.indexOf(chosen);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    const name = to === undefined ? undefined : names.at(to % names.length);
    if (!name) return;
    event.preventDefault();
    onChoose(name);
    document.getElementById(`tab-${name}`)?.focus();
  };
  return (
    <div role="tablist" aria-label={props.label} onKeyDown={onKeyDown}>
      {names.map((name) => (
        <button
          key={name}
          id={`tab-${name}`}
          role="tab"
          aria-selected={name === chosen}
          tabIndex={name === chosen ? 0 : -1}
          onClick={() => onChoose(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

export function Dialog(props: { title: string; onClose: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close(); // Closing gives the focus back.
  }, []);
  return (
    <dialog ref={dialog} aria-label={props.title} onClose={props.onClose}>
      <div class="bar">
        <h2>{props.title}</h2>
        <button class="quiet" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
      {props.children}
    </dialog>
  );
}

export function takeFiles(chosen: Iterable<File>, use: (files: Files) => void) {
  readFiles(chosen).then(use, (failure: unknown) => {
    notice.value = `That could not be opened: ${failure instanceof Error ? failure.message : ""}.`;
  });
}

export function FileButton(props: {
  label: string;
  accept: string;
  class?: string;
  onFiles: (files: Files) => void;
}) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" class={props.class} onClick={() => input.current?.click()}>
        {props.label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        accept={props.accept}
        onChange={({ currentTarget }) => {
          takeFiles(currentTarget.files ?? [], props.onFiles);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

/** A task that ends when its view goes. */
export function useTask() {
  const task = useMemo(() => new Task(sideEngine), []);
  useEffect(() => () => task.cancel(), [task]);
  return task;
}

/** A task's progress with a way to stop it, or its error. */
export function TaskStatus({ task, id }: { task: Task; id?: string }) {
  const [progress, fault] = [task.progress.value, task.fault.value];
  const steps = progress?.steps ?? 0;
  return (
    <div class="status" id={id} role="status">
      {progress ? (
        <div class="bar">
          Working…
          {steps > 0 ? (
            <progress aria-label="Steps done" max={steps} value={progress.step} />
          ) : (
            <progress aria-label="Working" />
          )}
          <button onClick={() => task.stop()}>Stop</button>
        </div>
      ) : task.wasStopped.value ? (
        <div class="bar">
          Stopped. <button onClick={() => task.again()}>Run again</button>
        </div>
      ) : (
        fault && (
          <div class="fault">
            {/* No capitals are added, since a message may start with a name such as w1. */}
            <strong>{fault.message}</strong> <div>{fault.hint}</div>
          </div>
        )
      )}
    </div>
  );
}
