// A problem's samples as one table, with a row for each sample.
import { isMembers, type Value } from "../json/value";
import { widthOf, type Cells } from "../parts/paste";
import { isTexts } from "./tensors";

/** For each name, its value in each sample. */
export type Columns = Map<string, Value[]>;

/** From either layout of `data`. Nothing where the samples do not all have the same names. */
export function columnsOf(data: Value | undefined): Columns | undefined {
  const columns: Columns = new Map();
  if (isMembers(data)) {
    for (const [name, column] of data) {
      if (!Array.isArray(column)) return undefined;
      columns.set(name, column);
    }
  } else if (Array.isArray(data) && data.every(isMembers)) {
    for (const [name, value] of data.flatMap((sample) => [...sample])) {
      columns.set(name, [...(columns.get(name) ?? []), value]);
    }
  }
  const lengths = new Set([...columns.values()].map((column) => column.length));
  return lengths.size === 1 && !lengths.has(0) ? columns : undefined;
}

/** The columns of the table that one name has. */
interface Field {
  name: string;
  width: number;
  isVector: boolean;
}

export interface Table {
  fields: Field[];
  cells: Cells;
}

/** Nothing where a sample holds more than numbers and vectors. */
export function tableOf(data: Value | undefined): Table | undefined {
  const columns = columnsOf(data);
  if (!columns) return undefined;
  const table: Table = { fields: [], cells: [] };
  for (const [name, column] of columns) {
    const rows = column.map((sample) => (typeof sample === "string" ? [sample] : sample));
    if (!rows.every(isTexts) || rows.some((row) => row.length !== rows[0]?.length))
      return undefined;
    table.fields.push({ name, width: widthOf(rows), isVector: Array.isArray(column[0]) });
    table.cells = rows.map((row, i) => [...(table.cells[i] ?? []), ...row]);
  }
  return table;
}

export const headersOf = ({ fields }: Table) =>
  fields.flatMap(({ name, width }) =>
    Array.from({ length: width }, (_, i) => (width > 1 ? `${name}[${i + 1}]` : name)),
  );

/** Where the cells are wider or narrower than the fields, the first field takes up the difference. */
export function dataOf({ fields, cells }: Table): Columns {
  const spare = widthOf(cells) - fields.reduce((sum, field) => sum + field.width, 0);
  let end = 0;
  return new Map(
    fields.map((field, i) => {
      const width = Math.max(field.width + (i === 0 ? spare : 0), 1);
      const start = (end += width) - width;
      const column = cells.map((row) => {
        const entries = Array.from({ length: width }, (_, j) => row[start + j] ?? "");
        return field.isVector || width > 1 ? entries : (entries[0] ?? "");
      });
      return [field.name, column];
    }),
  );
}
