// Edits to a problem's text, and pasted numbers. These need no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { offsetAt, withJson, without } from "../../src/web/page/json/edit";
import { parseValue, valueAt, writeValue } from "../../src/web/page/json/value";
import { pastedBlock, withBlock } from "../../src/web/page/parts/paste";

const text = `{
  "a": [1, 2],  // first, with a comma
  "b": {"c": 1}  // last
}`;

test("an added member leaves each comment on its line", () => {
  assert.equal(
    withJson(withJson(text, ["d", "e"], "3"), ["a", 2], "4"),
    '{\n  "a": [1, 2, 4],  // first, with a comma\n  "b": {"c": 1},  // last\n  "d": {"e": 3}\n}',
  );
});

test("a removed member takes its own comment and one comma", () => {
  assert.equal(without(text, ["a"]), '{\n  "b": {"c": 1}  // last\n}');
  assert.equal(without(text, ["b"]), '{\n  "a": [1, 2]  // first, with a comma\n}');
  assert.equal(without("[1, 2, 3]", [2]), "[1, 2]");
  assert.equal(without("[1 /* , */, 2]", [0]), "[2]");
  assert.equal(without('{"a": 1}', ["a"]), "{}");
});

test("a number keeps every digit, and a formula gets quotes", () => {
  const long = "0.1000000000000000000001";
  assert.equal(valueAt(parseValue(`{"w": [${long}]}`), ["w", 0]), long);
  assert.equal(writeValue([long, "1/3", "1.", "1e-8"]), `[${long}, "1/3", "1.", 1e-8]`);
  assert.equal(writeValue("2024", true), '"2024"');
});

test("a column counts characters, also those of two UTF-16 units", () => {
  assert.equal(offsetAt("ab\n𝑥y", 2, 2), 5);
});

test("a matrix is read however it was copied", () => {
  const copies = [
    "1\t-0.5\r\n3\t4\r\n",
    "x1\tx2\n1\t-0,5\n3\t4",
    "1;-0,5\n3;4",
    "1,-0.5\n3,4",
    "1 −0.5\n3 4",
    "1 -0,5\n3 4",
    "[[1, -0.5], [3, 4]]",
    "array([[ 1, -0.5],\n       [ 3,  4]])",
    "[1 -0.5; 3 4]",
    "⎡ 1  −0.5 ⎤\n⎣ 3   4 ⎦",
    "\\begin{bmatrix} 1 & -0.5 \\\\ 3 & 4 \\end{bmatrix}",
  ];
  for (const copy of copies) {
    assert.deepEqual(pastedBlock(copy)?.join(" "), "1,-0.5 3,4", copy);
  }
});

test("what belongs in one cell is not cut up, and an ambiguous number is not guessed", () => {
  for (const copy of ["0.5", "0,5", "1/3", "1 + 2", "max(1, 2)"]) {
    assert.equal(pastedBlock(copy), undefined, copy);
  }
  assert.deepEqual(pastedBlock("1,234\t2"), [["1,234", "2"]]);
});

test("a block pasted past the edge makes the grid grow", () => {
  assert.equal(withBlock([["1", "2"]], 0, 1, [["7"], ["8"]]).join(" "), "1,7 0,8");
});
