// The built engine in Node.js, and where the build's files are.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { startEngine, type ModuleFactory } from "../engine/module";

export const inProject = (...parts: string[]) => resolve(import.meta.dirname, "../../..", ...parts);
export const site = inProject("build/web");
export const glue = inProject("build-web/engine/engine.mjs");
export const wasm = inProject("build-web/engine/engine.wasm");

export async function loadEngine() {
  const module = (await import(pathToFileURL(glue).href)) as { default: ModuleFactory };
  return startEngine(module.default, await WebAssembly.compile(readFileSync(wasm)));
}
