// Edits to a problem's text that leave its comments and its layout alone. The library's own
// `modify` would put each entry of a matrix on a line of its own.
import { findNodeAtLocation, parseTree, stripComments, type Node } from "jsonc-parser";
import type { Path } from "./value";

const endOf = (node: Node) => node.offset + node.length;

const splice = (text: string, from: number, to: number, put = "") =>
  text.slice(0, from) + put + text.slice(to);

function nodeAt(text: string, path: Path) {
  const root = parseTree(text);
  return root && findNodeAtLocation(root, path);
}

/** The spaces before an offset, if nothing else stands before it on its line. */
function indentAt(text: string, offset: number) {
  const before = text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);
  return before.trim() === "" ? before : undefined;
}

/** Past the comment that follows an offset on its line, if one does. */
const pastComment = (text: string, offset: number) =>
  offset + (/^[ \t]*\/\/[^\r\n]*/.exec(text.slice(offset))?.[0].length ?? 0);

function append(text: string, parent: Node, item: string) {
  const [first, last] = [parent.children?.[0], parent.children?.at(-1)];
  if (!first || !last) return splice(text, parent.offset + 1, parent.offset + 1, item);
  const indent = indentAt(text, first.offset);
  if (indent === undefined) return splice(text, endOf(last), endOf(last), `, ${item}`);
  const end = pastComment(text, endOf(last));
  return splice(splice(text, end, end, `\n${indent}${item}`), endOf(last), endOf(last), ",");
}

/** Puts JSON text at a path, making the objects on the way. */
export function withJson(text: string, path: Path, json: string): string {
  const node = nodeAt(text, path);
  if (node) return splice(text, node.offset, endOf(node), json);
  const key = path.at(-1);
  if (key === undefined) return json;
  const isItem = typeof key === "number";
  const item = isItem ? json : `${JSON.stringify(key)}: ${json}`;
  const parent = nodeAt(text, path.slice(0, -1));
  return parent?.type === (isItem ? "array" : "object")
    ? append(text, parent, item)
    : withJson(text, path.slice(0, -1), isItem ? `[${item}]` : `{${item}}`);
}

export function without(text: string, path: Path): string {
  const value = nodeAt(text, path);
  const node = value?.parent?.type === "property" ? value.parent : value;
  const siblings = node?.parent?.children;
  if (!node || !siblings) return text;
  const commaAfter = (item: Node) =>
    endOf(item) + stripComments(text.slice(endOf(item)), " ").indexOf(",");
  const isLast = node === siblings.at(-1);
  let [from, to] = [node.offset, isLast ? endOf(node) : commaAfter(node) + 1];
  const indent = indentAt(text, from);
  const lineEnd = /^[ \t]*\r?\n/.exec(text.slice(pastComment(text, to)));
  if (indent !== undefined && lineEnd) {
    [from, to] = [from - indent.length, pastComment(text, to) + lineEnd[0].length];
  } else if (isLast) {
    while (text[from - 1] === " ") from--;
  } else {
    while (text[to] === " ") to++;
  }
  const previous = isLast ? siblings.at(-2) : undefined;
  const shorter = splice(text, from, to);
  return previous ? splice(shorter, commaAfter(previous), commaAfter(previous) + 1) : shorter;
}

export function withKey(text: string, path: Path, name: string): string {
  const key = nodeAt(text, path)?.parent?.children?.[0];
  return key ? splice(text, key.offset, endOf(key), JSON.stringify(name)) : text;
}

/** The offset of a line and a column, which count from 1; the column counts code points. */
export function offsetAt(text: string, line: number, column: number) {
  const lines = text.split("\n", line);
  const start = lines.slice(0, -1).reduce((sum, each) => sum + each.length + 1, 0);
  const before = Array.from(lines.at(-1)?.slice(0, 2 * column) ?? "").slice(0, column - 1);
  return start + before.join("").length;
}
