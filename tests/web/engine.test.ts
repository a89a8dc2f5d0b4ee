// The WebAssembly build prints what the native one does.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import type { Files } from "../../src/web/engine/protocol";
import { inProject, loadEngine } from "../../src/web/tools/engine";

const run = await loadEngine();
const { examples, files } = JSON.parse(run({ command: "catalog" }).output) as {
  examples: { name: string }[];
  files: Files;
};

function assertSame(command: string, path: string, options: Record<string, string>) {
  const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
  const binary = inProject("build/gradstep");
  const native = spawnSync(binary, [command, path, ...flags], {
    cwd: inProject("problems"),
    encoding: "utf8",
  });
  const ours = run({
    command,
    [command === "solve" ? "input" : "problem"]: path,
    files,
    ...options,
  });
  assert.deepEqual([ours.status, ours.output], [native.status, native.stdout]);
  return ours;
}

test("there are examples to compare", () => assert.ok(examples.length >= 29));

for (const { name } of examples) {
  test(`${name} prints the same`, () => {
    const path = `${name}.json`;
    for (const format of ["text", "markdown", "latex", "html"]) {
      assert.equal(assertSame("solve", path, { format }).status, 0);
    }
    // The last bits of an uncertified double depend on the processor's instructions.
    const { output } = run({ command: "solve", input: path, files, format: "json" });
    if ((JSON.parse(output) as { certified: boolean }).certified) {
      assertSame("solve", path, { format: "json" });
    }
    if (files[path]?.includes('"vary"')) {
      assertSame("generate", path, { count: "2", seed: "5000000001" });
    }
  });
}

test("a slip gets the same diagnosis", () => {
  const { output } = assertSame("check", "nesterov-neuron.json", { answer: "z=1.25" });
  assert.match(output, /no-lookahead/);
});
