// A control for any key, chosen by the schema, so that a key that the engine gains is in the form.
import { formsOf, keysAt, schemaAt, typeName, wordsAt } from "../json/schema";
import { isMembers, type Path, type Value } from "../json/value";
import { Checkbox, inWords, RemoveButton, Select } from "../parts/controls";
import { get, remove, set } from "../work";
import { FormulaInput, Input, Json, TextList } from "./fields";
import { isTexts, tensorOf } from "./tensors";
import { ValueGrid, Values } from "./values";

function emptyValue(path: Path): Value {
  const [form] = formsOf(schemaAt(path));
  if (form?.enum) return true;
  if (form?.type === "array") return [];
  return form?.type === "object" ? new Map() : (form?.examples?.[0] ?? "");
}

export function AnyField({ path, label }: { path: Path; label: string }) {
  const value = get(...path);
  const schema = schemaAt(path);
  const [form] = formsOf(schema);
  if (form?.enum) {
    const checked = value === true || value === "true";
    return <Checkbox label={label} checked={checked} onToggle={(is) => set(path, is)} />;
  }
  if (isMembers(value)) {
    if (keysAt(path).length > 0) return <OtherKeys path={path} />;
    const areGrids = [...value.values()].every(tensorOf);
    return areGrids ? <Values path={path} noun="a value" /> : <Json path={path} label={label} />;
  }
  if (form?.type === "string" && form.examples && typeof value === "string") {
    const choices = wordsAt(path).map((word) => [word, word] as const);
    return (
      <Select label={label} value={value} choices={choices} onChoose={(to) => set(path, to)} />
    );
  }
  if (form?.items?.type === "string" && (typeof value === "string" || isTexts(value))) {
    return <TextList path={path} noun="entry" />;
  }
  if (Array.isArray(value) && tensorOf(value)) return <ValueGrid path={path} name={label} />;
  const isFormula = typeName(schema) === "formula" && path.length === 1;
  return isFormula ? (
    <FormulaInput path={path} label={label} />
  ) : (
    <Input path={path} label={label} />
  );
}

export function KeyField({ path }: { path: Path }) {
  const label = inWords(String(path.at(-1)));
  return (
    <div class="key" role="group" aria-label={label}>
      <div class="row">
        <span class="grow">
          {label} <small>{schemaAt(path)?.description}</small>
        </span>
        <RemoveButton what={label} onClick={() => remove(...path)} />
      </div>
      <AnyField path={path} label={label} />
    </div>
  );
}

/** An object's keys other than those that are `shown` elsewhere, and a way to add the rest. */
export function OtherKeys(props: { path: Path; shown?: string[]; withheld?: string[] }) {
  const { path, shown = [], withheld = [] } = props;
  const members = get(...path);
  const present = isMembers(members) ? [...members.keys()] : [];
  const absent = keysAt(path)
    .map(([key]) => key)
    .filter((key) => ![...present, ...shown, ...withheld].includes(key) && !key.startsWith("$"));
  return (
    <div class="list">
      {present
        .filter((key) => !shown.includes(key))
        .map((key) => (
          <KeyField key={key} path={[...path, key]} />
        ))}
      {absent.length > 0 && (
        <span class="adder">
          <Select
            label={`Add a setting to the ${path.findLast((key) => typeof key === "string") ?? "problem"}`}
            value=""
            choices={[
              ["", "+ Add a setting"],
              ...absent.map((key) => [key, inWords(key)] as const),
            ]}
            onChoose={(key) => set([...path, key], emptyValue([...path, key]))}
          />
        </span>
      )}
    </div>
  );
}
