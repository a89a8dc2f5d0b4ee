// The solution of the problem in hand, which follows every edit.
import { computed, effect, untracked } from "@preact/signals";
import { getLocation } from "jsonc-parser";
import { solveForPage } from "../engine/protocol";
import { catalog } from "./catalog";
import { Engine, Task } from "./engine";
import { offsetAt } from "./json/edit";
import type { Path } from "./json/value";
import { stored } from "./storage";
import { example, openings, problem, problemPath, requestOn, work } from "./work";

export const solving = new Task(new Engine());
const usualOptions = { detail: "normal", fractions: false };
export const solutionOptions = stored("solution-options", usualOptions);

export function followEdits() {
  let opened = openings.peek();
  const { name, solution } = catalog.opening;
  if (work.peek().text === example(name).text && solutionOptions.peek() === usualOptions) {
    solving.result.value = solution;
  }
  effect(() => {
    const request = requestOn(work.value, { ...solveForPage, ...solutionOptions.value });
    const isAnother = opened !== openings.value;
    opened = openings.value;
    untracked(() => {
      if (isAnother) solving.clear();
      void solving.start(request);
    });
  });
}

/** Where in the problem's text the engine's error is. */
export const faultOffset = computed(() => {
  const { source, line, column } = solving.fault.value ?? {};
  if (source !== problemPath || !line || !column) return undefined;
  return offsetAt(work.peek().text, line, column);
});

const faultPath = computed(() =>
  faultOffset.value === undefined || !problem.peek()
    ? []
    : getLocation(work.peek().text, faultOffset.value).path,
);

/** Whether the error is at this value, in it, or at the tensor that it is an entry of. */
export function isAtFault(path: Path) {
  const fault = faultPath.value;
  return (
    fault.length > 0 &&
    path.every((key, i) => (i < fault.length ? key === fault[i] : typeof key === "number"))
  );
}
