// A problem's JSON as values. A number is kept as its text, so that no digit is lost to a double.
import { parseTree, type Node, type ParseError } from "jsonc-parser";

export type Value = string | boolean | null | Value[] | Members;
export type Members = Map<string, Value>;
export type Path = (string | number)[];

export const isMembers = (value: unknown): value is Members => value instanceof Map;

function valueOf(node: Node, text: string): Value {
  const children = node.children ?? [];
  if (node.type === "array") return children.map((child) => valueOf(child, text));
  if (node.type === "number") return text.slice(node.offset, node.offset + node.length);
  if (node.type !== "object") return node.value as Value;
  return new Map(
    children.map(({ children: [key, value] = [] }) => [
      String(key?.value),
      value ? valueOf(value, text) : null,
    ]),
  );
}

/** Nothing for a text that is not JSON. Comments are allowed. */
export function parseValue(text: string): Value | undefined {
  try {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors);
    return root && errors.length === 0 ? valueOf(root, text) : undefined;
  } catch {
    return undefined; // Brackets nested too deeply for the stack.
  }
}

export function valueAt(root: Value | undefined, path: Path) {
  return path.reduce<Value | undefined>((value, key) => {
    if (Array.isArray(value)) return typeof key === "number" ? value[key] : undefined;
    return isMembers(value) ? value.get(String(key)) : undefined;
  }, root);
}

export function countValues(value: Value): number {
  const inner = isMembers(value) ? [...value.values()] : Array.isArray(value) ? value : [];
  return inner.reduce((count: number, item) => count + countValues(item), 1);
}

/** One line of JSON. A text that spells a number is written as one, unless `asText`. */
export function writeValue(value: Value, asText = false): string {
  const write = (item: Value) => writeValue(item, asText);
  if (Array.isArray(value)) return `[${value.map(write).join(", ")}]`;
  if (isMembers(value)) {
    return `{${[...value].map(([key, item]) => `${JSON.stringify(key)}: ${write(item)}`).join(", ")}}`;
  }
  const isNumber =
    typeof value === "string" && /^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$/.test(value);
  return isNumber && !asText ? value : JSON.stringify(value);
}
