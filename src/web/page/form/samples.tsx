// Several samples: typed into a table, or read from a CSV file.
import { batch } from "@preact/signals";
import type { Files } from "../../engine/protocol";
import { baseName } from "../files";
import { isMembers } from "../json/value";
import { FileButton, Stepper } from "../parts/controls";
import { Grid } from "../parts/grid";
import { resized, widthOf, type Cells } from "../parts/paste";
import { isAtFault } from "../solving";
import { change, get, remove, set, work } from "../work";
import { Group, Json } from "./fields";
import { OtherKeys } from "./keys";
import { inputCount, setInputs } from "./network";
import { columnsOf, dataOf, headersOf, tableOf } from "./sample_table";

const sampleNames = ["x", "y"];

function dropGivenSample() {
  for (const name of sampleNames) remove("given", name);
  const given = get("given");
  if (isMembers(given) && given.size === 0) remove("given");
}

const toSeveralSamples = () =>
  batch(() => {
    for (const name of sampleNames) {
      const value = get("given", name);
      if (value !== undefined) set(["data", name], [value, value]);
    }
    dropGivenSample();
  });

const toOneSample = () =>
  batch(() => {
    for (const [name, [first]] of columnsOf(get("data")) ?? []) set(["given", name], first ?? "");
    remove("data");
    remove("batch_size");
  });

/** Makes a CSV file the problem's samples. Unless it has chosen columns, the last is the target. */
export const attachCsv = (files: Files) =>
  batch(() => {
    const [name, text] = Object.entries(files)[0] ?? [];
    if (name === undefined || text === undefined) return;
    const named = get("dataset", "csv");
    const path = typeof named === "string" && baseName(named) === baseName(name) ? named : name;
    change({ files: { [path]: text } });
    if (path === named) return;
    const header = (/.*/.exec(text.trimStart())?.[0] ?? "").slice(0, 10_000).split(/[,;\t]/);
    const columns = header.map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"));
    set(["dataset", "csv"], path, true);
    set(["dataset", "x"], columns.slice(0, -1), true);
    set(["dataset", "y"], columns.at(-1) ?? "", true);
    remove("data");
    dropGivenSample();
    if (inputCount() !== undefined && columns.length > 1) setInputs(columns.length - 1);
  });

const CsvButton = ({ label }: { label: string }) => (
  <FileButton label={label} accept=".csv,.tsv,.txt" class="quiet" onFiles={attachCsv} />
);

export function SampleTable({ name }: { name: string }) {
  const table = tableOf(get(name));
  if (!table) return <Json path={[name]} label={name} />;
  const { fields, cells } = table;
  const write = (changed: Cells) =>
    batch(() => {
      const data = dataOf({ fields, cells: changed });
      set([name], data);
      const first = data.get("x")?.[0];
      const isWider = widthOf(changed) !== widthOf(cells) && inputCount() !== undefined;
      if (isWider && first) setInputs(Array.isArray(first) ? first.length : 1);
    });
  const owners = fields.flatMap((field) => Array<string>(field.width).fill(field.name));
  return (
    <>
      <Grid
        name={name}
        cells={cells}
        headers={headersOf(table)}
        isInvalid={(row, column) =>
          isAtFault([name, owners[column] ?? "", row]) ||
          isAtFault([name, row, owners[column] ?? ""])
        }
        onCell={(row, column, text) => write(cells.with(row, cells[row]?.with(column, text) ?? []))}
        onCells={write}
      />
      <Stepper
        label="Samples"
        what={`samples in ${name}`}
        count={cells.length}
        onCount={(count) => write(resized(cells, count, widthOf(cells)))}
      />
    </>
  );
}

function Dataset() {
  const path = get("dataset", "csv");
  const text = Object.entries(work.value.files).find(([name]) => name === path)?.[1];
  return (
    <Group title="Samples" hint={`from ${typeof path === "string" ? path : "a CSV file"}`}>
      {text !== undefined && (
        <pre tabIndex={0}>{text.slice(0, 2000).split("\n", 4).join("\n")}</pre>
      )}
      <div class="bar">
        <CsvButton label={text === undefined ? "Open the CSV file" : "Open another CSV file"} />
        <button
          class="quiet"
          onClick={() => {
            remove("dataset");
            change({ files: {} });
          }}
        >
          Do without the file
        </button>
      </div>
      <OtherKeys path={["dataset"]} shown={["csv"]} />
    </Group>
  );
}

export function Samples() {
  if (get("dataset") !== undefined) return <Dataset />;
  if (get("data") === undefined) return null;
  return (
    <Group title="Samples" hint="a row each; paste from a spreadsheet">
      <SampleTable name="data" />
      <div class="bar">
        <button class="quiet" onClick={toOneSample}>
          Use one sample
        </button>
        <CsvButton label="Open a CSV file" />
      </div>
    </Group>
  );
}

/** The ways from one given sample to several. */
export const MoreSamples = () =>
  get("given", "x") !== undefined && (get("data") ?? get("dataset")) === undefined ? (
    <div class="bar">
      <button class="quiet" onClick={toSeveralSamples}>
        Use several samples
      </button>
      <CsvButton label="Open a CSV file" />
    </div>
  ) : null;
