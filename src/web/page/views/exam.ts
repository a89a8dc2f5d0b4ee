// The instructor's exam: the text of an exam file, and its problems beside it.
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import type { Files, Request } from "../../engine/protocol";
import { baseName } from "../files";
import { withJson } from "../json/edit";
import { valueAt } from "../json/value";
import { notice, stored } from "../storage";
import { parsed, type Work } from "../work";

export const exam = stored<{ text: string; problems: Work[] }>("exam", {
  text: '{"exam": "Quiz", "versions": 30, "seed": 1}',
  problems: [],
});

export const isExamFile = (text: string) => valueAt(parsed(text), ["exam"]) !== undefined;

const named = (files: Files, path: unknown) =>
  Object.entries(files).find(
    ([name]) => typeof path === "string" && baseName(name) === baseName(path),
  )?.[1];

/** A problem with its data set, if that is among the files. */
export function workAmong(files: Files, text: string): Work {
  const path = valueAt(parsed(text), ["dataset", "csv"]);
  const data = named(files, path);
  return { text, files: typeof path === "string" && data !== undefined ? { [path]: data } : {} };
}

/** Adds problem files, or takes an exam file with its problems. */
export function addFiles(files: Files) {
  const texts = Object.entries(files)
    .filter(([name]) => /\.json$/i.test(name))
    .map(([, text]) => text);
  const text = texts.find(isExamFile);
  if (text === undefined) {
    const added = texts.map((each) => workAmong(files, each));
    exam.value = { ...exam.value, problems: [...exam.value.problems, ...added] };
    return;
  }
  const root = parseTree(text);
  const missing: string[] = [];
  const problems = (root && findNodeAtLocation(root, ["problems"])?.children) ?? [];
  const found = problems.flatMap(({ type, value, offset, length }) => {
    const own = type === "string" ? named(files, value) : text.slice(offset, offset + length);
    if (own === undefined) missing.push(String(value));
    return own === undefined ? [] : [workAmong(files, own)];
  });
  if (missing.length === 0) exam.value = { text, problems: found };
  else notice.value = `Open the exam together with ${missing.join(", ")}.`;
}

/** Each problem has a folder, so that two data sets of one name do not clash. */
export function examFiles(): Files {
  const { text, problems } = exam.value;
  const paths = problems.map((_, i) => `q${i + 1}/problem.json`);
  const files = problems.flatMap((problem, i) =>
    Object.entries({ ...problem.files, "problem.json": problem.text }).map(
      ([path, file]) => [`q${i + 1}/${path}`, file] as const,
    ),
  );
  return {
    ...Object.fromEntries(files),
    "exam.json": withJson(text, ["problems"], JSON.stringify(paths)),
  };
}

export function markingRequest(record: Files, responses: string, review?: string): Request {
  const inFolder = Object.entries(record).map(
    ([path, text]) => [`exam/${baseName(path)}`, text] as const,
  );
  const files: Files = { ...Object.fromEntries(inFolder), "responses.csv": responses };
  if (review !== undefined) files["marks/review.csv"] = review;
  return { command: "check", problem: "exam", class: "responses.csv", output: "marks/", files };
}
