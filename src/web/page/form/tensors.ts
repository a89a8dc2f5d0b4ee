// Values as grids, and changes to their sizes.
import type { Path, Value } from "../json/value";
import { resized, widthOf, type Cells } from "../parts/paste";
import { get, set } from "../work";

export type Form = "number" | "vector" | "matrix";

export interface Tensor {
  form: Form;
  /** A vector is one row. */
  cells: Cells;
}

export const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === "string");

/** Nothing for a value that no grid can show. */
export function tensorOf(value: Value | undefined): Tensor | undefined {
  if (typeof value === "string") return { form: "number", cells: [[value]] };
  if (!Array.isArray(value) || value.length === 0) return undefined;
  if (isTexts(value)) return { form: "vector", cells: [value] };
  if (!value.every(isTexts)) return undefined;
  const isWhole = value.every((row) => row.length > 0 && row.length === value[0]?.length);
  return isWhole ? { form: "matrix", cells: value } : undefined;
}

/** In the form that is asked for if the cells fit it, and else in the least that holds them. */
export function valueOf({ form, cells }: Tensor): Value {
  const entries = cells.flat();
  if (form === "matrix" || (cells.length > 1 && widthOf(cells) > 1)) return cells;
  return form === "number" && entries.length === 1 ? (entries[0] ?? "") : entries;
}

/** Whether a value holds a formula for a whole tensor, such as zeros(3, 2), or no grid at all. */
const isOwnShape = (value: Value) =>
  !tensorOf(value) || (typeof value === "string" && /[([]/.test(value));

export function resizeMatrix(path: Path, rows: number, columns: number) {
  const value = get(...path) ?? "0";
  if (!isOwnShape(value)) set(path, resized(tensorOf(value)?.cells ?? [], rows, columns));
}

/** A vector of one entry is written as a number. */
export function resizedVector(value: Value, length: number): Value {
  if (isOwnShape(value)) return value;
  const cells = resized([tensorOf(value)?.cells.flat() ?? []], 1, length);
  return valueOf({ form: "number", cells });
}

export function resizeVector(path: Path, length: number) {
  const value = get(...path);
  if (value !== undefined) set(path, resizedVector(value, length));
}
