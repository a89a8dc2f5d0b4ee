// Finding what the engine's JSON Schema says of a place in a problem.
import { catalog, type Schema } from "../catalog";
import type { Path } from "./value";

/** The name of the definition that a key refers to, such as "value". */
export const typeName = (schema: Schema | undefined) => schema?.$ref?.split("/").at(-1);

/** The forms that a schema allows, with every reference followed. */
export function formsOf(schema: Schema | undefined): Schema[] {
  if (schema?.$ref === "#") return [catalog.schema];
  if (schema?.$ref) return formsOf(catalog.schema.definitions?.[typeName(schema) ?? ""]);
  return schema?.anyOf?.flatMap(formsOf) ?? (schema ? [schema] : []);
}

export function schemaAt(path: Path): Schema | undefined {
  return path.reduce<Schema | undefined>((schema, key) => {
    const inner = formsOf(schema).map((form) => {
      if (typeof key === "number") return form.items;
      if (form.properties && Object.hasOwn(form.properties, key)) return form.properties[key];
      return typeof form.additionalProperties === "object" ? form.additionalProperties : undefined;
    });
    return inner.find(Boolean);
  }, catalog.schema);
}

/** The keys that the object at a path may have. Those of an exam file are not a problem's. */
export function keysAt(path: Path): [string, Schema][] {
  return formsOf(schemaAt(path))
    .flatMap((form) => Object.entries(form.properties ?? {}))
    .filter(([key]) => path.length > 0 || !catalog.exam_keys.includes(key));
}

export const wordsAt = (path: Path) => formsOf(schemaAt(path)).flatMap((f) => f.examples ?? []);
