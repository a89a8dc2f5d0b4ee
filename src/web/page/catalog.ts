// What the engine said, when the page was built, about the things that a problem can name.
import type { Files, Response } from "../engine/protocol";
import { embeddedJson } from "./assets";

export interface Setting {
  name: string;
  symbol: string;
  default?: string;
}

export interface RuleForm {
  conventions: string[];
  equations: string;
  settings: Setting[];
  state: Setting[];
}

interface Named {
  name: string;
  other_names: string[];
  title: string;
}

export interface Optimizer extends Named {
  idea: string;
  default_convention: string;
  forms: RuleForm[];
}

export interface Schema {
  $ref?: string;
  description?: string;
  type?: string | string[];
  enum?: unknown[];
  examples?: string[];
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  definitions?: Record<string, Schema>;
}

interface Catalog {
  optimizers: Optimizer[];
  conventions: Record<string, string>;
  losses: (Named & { equations: string })[];
  activations: string[];
  layer_kinds: string[];
  exam_keys: string[];
  examples: { name: string; summary: string }[];
  files: Files;
  schema: Schema;
  /** The example that a first visit opens on. */
  opening: { name: string; solution: Response };
}

export const catalog = embeddedJson("catalog") as Catalog;

/** Names match whatever their letter case, spaces, hyphens and underscores. */
export function isSameName(typed: unknown, known: string) {
  const fold = (name: string) => name.toLowerCase().replace(/[\s_-]/g, "");
  return typeof typed === "string" && fold(typed) === fold(known);
}

export function findNamed<Row extends Named>(rows: Row[], typed: unknown) {
  return rows.find((row) => [row.name, ...row.other_names].some((name) => isSameName(typed, name)));
}
