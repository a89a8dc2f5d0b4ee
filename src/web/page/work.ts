// The problem in hand. Its text is the one record of it: the form and the editor both edit that.
import { batch, computed, signal, type ReadonlySignal } from "@preact/signals";
import type { Files, Request } from "../engine/protocol";
import { catalog } from "./catalog";
import { withJson, withKey, without } from "./json/edit";
import { isMembers, parseValue, valueAt, writeValue, type Path, type Value } from "./json/value";
import { stored } from "./storage";

export interface Work {
  text: string;
  /** The CSV files that it reads, by path. */
  files: Files;
}

export const problemPath = "problem.json";
/** The page's thread parses no longer text. The engine still solves it. */
export const longestParsed = 200_000;
const mostEarlier = 20;
const mostUndos = 200;
const millisecondsInOneUndo = 700;

export const parsed = (text: string) =>
  text.length > longestParsed ? undefined : parseValue(text);

/** Keeps only data of the right form, since a link may hold anything. */
export function asWork(data: unknown): Work | undefined {
  const { text, files } = (data ?? {}) as Record<string, unknown>;
  if (typeof text !== "string") return undefined;
  const texts = Object.entries(files ?? {}).filter(([, file]) => typeof file === "string");
  return { text, files: Object.fromEntries(texts) };
}

export function example(name: string): Work {
  const text = catalog.files[`${name}.json`] ?? "";
  const data = Object.entries(catalog.files).filter(([path]) => text.includes(`"${path}"`));
  return { text, files: Object.fromEntries(data) };
}

export function titleOf({ text }: Work) {
  const title = valueAt(parsed(text), ["title"]);
  return typeof title === "string" && title.trim() ? title.slice(0, 120) : "Untitled problem";
}

/** A request about a problem, which is its `problem` operand, or for `solve` its `input`. */
export function requestOn({ text, files }: Work, request: Request): Request {
  const operand = request.command === "solve" ? "input" : "problem";
  return {
    ...request,
    [operand]: problemPath,
    files: { ...files, ...request.files, [problemPath]: text },
  };
}

export const work = stored<Work>("work", example(catalog.opening.name));
/** The user's own problems that another has replaced, newest first. */
export const earlier = stored<Work[]>("earlier", []);
const isUsersOwn = stored("is-users-own", false);
/** Counts the problems that have been opened, so that views can tell an edit from a new one. */
export const openings = signal(0);
export const undos = signal<Work[]>([]);
let lastEdit = 0;

/** Nothing while the text is not a JSON object. */
export const problem = computed(() => {
  const root = parsed(work.value.text);
  return isMembers(root) ? root : undefined;
});

export function change(changes: Partial<Work>) {
  batch(() => {
    if (Date.now() - lastEdit > millisecondsInOneUndo) {
      undos.value = [...undos.value.slice(-mostUndos), work.value];
    }
    lastEdit = Date.now();
    work.value = { ...work.value, ...changes };
    isUsersOwn.value = true;
  });
}

export function open({ text: given, files }: Work, isOwn = false) {
  // The editor counts a line break as one character.
  const next = { text: given.replaceAll("\r\n", "\n"), files };
  const old = work.value;
  batch(() => {
    const kept = isUsersOwn.value ? [old, ...earlier.value] : earlier.value;
    const isFirstOfItsText = (each: Work, i: number) =>
      each.text !== next.text && kept.findIndex(({ text }) => text === each.text) === i;
    earlier.value = kept.filter(isFirstOfItsText).slice(0, mostEarlier);
    lastEdit = 0;
    change(next);
    lastEdit = 0;
    isUsersOwn.value = isOwn;
    openings.value++;
  });
}

export function undo() {
  batch(() => {
    work.value = undos.value.at(-1) ?? work.value;
    undos.value = undos.value.slice(0, -1);
    isUsersOwn.value = true;
  });
  lastEdit = 0;
}

const members = new Map<string | number, ReadonlySignal<Value | undefined>>();

/** Changes only when this key's value does, so that an edit redraws one part of the form. */
function member(key: string | number) {
  let kept: { json?: string; value?: Value } = {};
  const known =
    members.get(key) ??
    computed(() => {
      const value = valueAt(problem.value, [key]);
      const json = value === undefined ? undefined : writeValue(value, true);
      if (json !== kept.json) kept = { json, value };
      return kept.value;
    });
  members.set(key, known);
  return known;
}

export function get(...[key, ...rest]: Path) {
  return key === undefined ? problem.value : valueAt(member(key).value, rest);
}

export const setJson = (path: Path, json: string) =>
  change({ text: withJson(work.value.text, path, json) });

export const set = (path: Path, value: Value, asText = false) =>
  setJson(path, writeValue(value, asText));

export function remove(...path: Path) {
  if (get(...path) !== undefined) change({ text: without(work.value.text, path) });
}

export const rename = (path: Path, name: string) =>
  change({ text: withKey(work.value.text, path, name) });
