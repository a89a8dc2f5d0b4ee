// Named numbers, vectors and matrices.
import { batch } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { isMembers, type Path } from "../json/value";
import { Select, Stepper, verbatim } from "../parts/controls";
import { Grid } from "../parts/grid";
import { resized, widthOf } from "../parts/paste";
import { isAtFault } from "../solving";
import { notice } from "../storage";
import { get, remove, rename, set } from "../work";
import { Json } from "./fields";
import { tensorOf, valueOf, type Form, type Tensor } from "./tensors";

function SizeControls({ path, name, tensor }: { path: Path; name: string; tensor: Tensor }) {
  const { form, cells } = tensor;
  const [rows, columns] = [cells.length, widthOf(cells)];
  const resize = (to: Form, height: number, width: number) =>
    set(path, valueOf({ form: to, cells: resized(cells, height, width) }));
  const reform = (to: Form) =>
    resize(to, to === "matrix" ? 2 : 1, to === "number" ? 1 : Math.max(columns, 2));
  return (
    <>
      <Select
        label={`Form of ${name}`}
        value={form}
        choices={["number", "vector", "matrix"].map((each) => [each, `a ${each}`])}
        onChoose={(to) => reform(to as Form)}
      />
      {form === "matrix" && (
        <Stepper
          label="Rows"
          what={`rows of ${name}`}
          count={rows}
          onCount={(count) => resize(form, count, columns)}
        />
      )}
      {form !== "number" && (
        <Stepper
          label={form === "matrix" ? "Columns" : "Entries"}
          what={`${form === "matrix" ? "columns" : "entries"} of ${name}`}
          count={columns}
          onCount={(count) => resize(form, rows, count)}
        />
      )}
    </>
  );
}

/** A grid, with a button that opens its size and the other `actions`. */
export function ValueGrid(props: {
  path: Path;
  name: string;
  before?: ComponentChildren;
  actions?: ComponentChildren;
}) {
  const { path, name } = props;
  const [isOpen, setOpen] = useState(false);
  const tensor = tensorOf(get(...path));
  const pathOf = (row: number, column: number) => [
    ...path,
    ...{ number: [], vector: [column], matrix: [row, column] }[tensor?.form ?? "number"],
  ];
  return (
    <div class="value">
      <div class="row">
        {props.before}
        {tensor ? (
          <Grid
            name={name}
            cells={tensor.cells}
            isInvalid={(row, column) => isAtFault(pathOf(row, column))}
            onCell={(row, column, text) => set(pathOf(row, column), text)}
            onCells={(cells) => set(path, valueOf({ form: tensor.form, cells }))}
          />
        ) : (
          <Json path={path} label={name} />
        )}
        <button
          class="quiet small"
          aria-label={`Size of ${name}`}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          Size
        </button>
      </div>
      {isOpen && (
        <div class="bar drawer">
          {tensor && <SizeControls path={path} name={name} tensor={tensor} />}
          {props.actions}
        </div>
      )}
    </div>
  );
}

function NameInput({ path, name }: { path: Path; name: string }) {
  // The name changes only once it is typed, since half of it may be another's.
  const [draft, setDraft] = useState<string>();
  const commit = () => {
    const wanted = draft?.trim() ?? "";
    setDraft(undefined);
    if (!wanted || wanted === name) return;
    if (get(...path, wanted) === undefined) rename([...path, name], wanted);
    else notice.value = `There is already a value named ${wanted}.`;
  };
  return (
    <input
      {...verbatim}
      class="name"
      style={{ width: `calc(${Math.min(Math.max((draft ?? name).length, 3), 14)}ch + 1em)` }}
      aria-label={`Name of ${name}`}
      value={draft ?? name}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onBlur={commit}
      onKeyDown={(event) => event.key === "Enter" && commit()}
    />
  );
}

function freeName(path: Path) {
  const isFree = (name: string) =>
    [path, ["given"], ["parameters"]].every((place) => get(...place, name) === undefined);
  for (let number = 0; ; number++) {
    const name = ["a", "c", "u", "v"].map((letter) => `${letter}${number || ""}`).find(isFree);
    if (name) return name;
  }
}

/** The members of an object. With `other`, each can be moved to that key of the problem. */
export function Values(props: { path: Path; noun: string; other?: { key: string; verb: string } }) {
  const { path, noun, other } = props;
  const members = get(...path) ?? new Map<string, string>();
  if (!isMembers(members)) return <Json path={path} label={noun} />;
  const drop = (name: string) => remove(...path, ...(members.size > 1 ? [name] : []));
  const move = (name: string, key: string) =>
    batch(() => {
      set([key, name], members.get(name) ?? "");
      drop(name);
    });
  const add = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    set([...path, freeName(path)], "0");
    setTimeout(() => {
      const input = currentTarget.previousElementSibling?.querySelector("input");
      input?.focus();
      input?.select();
    });
  };
  return (
    <div class="list">
      {[...members.keys()].map((name, i) => (
        <ValueGrid
          key={i}
          path={[...path, name]}
          name={name}
          before={
            <>
              <NameInput path={path} name={name} />=
            </>
          }
          actions={
            <>
              {other && (
                <button class="quiet" onClick={() => move(name, other.key)}>
                  {other.verb}
                </button>
              )}
              <button class="quiet" onClick={() => drop(name)}>
                Remove {name}
              </button>
            </>
          }
        />
      ))}
      <button class="quiet" onClick={add}>
        + Add {noun}
      </button>
    </div>
  );
}
