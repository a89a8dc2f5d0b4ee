// Making an exam's files, marking its responses, and saving a practice page.
import { strFromU8 } from "fflate";
import { useState } from "preact/hooks";
import type { Files } from "../../engine/protocol";
import { asset } from "../assets";
import type { Task } from "../engine";
import { baseName, download, downloadZip, nameFrom } from "../files";
import { withJson, without } from "../json/edit";
import { valueAt, writeValue } from "../json/value";
import { jsonBlock, oneFile } from "../one_file";
import { FileButton, Labelled, RemoveButton, Select, TaskStatus, useTask } from "../parts/controls";
import { Markup } from "../parts/markup";
import { parsed, titleOf, work, type Work } from "../work";
import { addFiles, exam, examFiles, markingRequest } from "./exam";
import type { Practice } from "./practice_page";
import { varies, varying } from "./practise";

function setting(key: string) {
  const value = valueAt(parsed(exam.value.text), [key]);
  return typeof value === "string" ? value : "";
}

function SettingInput({ name, label, isNumber }: { name: string; label: string; isNumber?: true }) {
  const write = (typed: string) => {
    const { text } = exam.value;
    const isKept = typed || name === "exam";
    const json = writeValue(typed, !isNumber);
    exam.value = {
      ...exam.value,
      text: isKept ? withJson(text, [name], json) : without(text, [name]),
    };
  };
  return (
    <Labelled label={label}>
      <input
        inputMode={isNumber && "numeric"}
        value={setting(name)}
        onInput={(event) => write(event.currentTarget.value)}
      />
    </Labelled>
  );
}

const Notices = ({ task }: { task: Task }) => (
  <ul aria-live="polite">
    {!task.isStale && task.result.value?.notices.map((text) => <li key={text}>{text}</li>)}
  </ul>
);

function Problems() {
  const { problems } = exam.value;
  const setProblems = (changed: Work[]) => (exam.value = { ...exam.value, problems: changed });
  return (
    <section class="list">
      <h2>1. Choose the problems</h2>
      <SettingInput name="exam" label="Title" />
      {problems.map((problem, i) => {
        const text = varying(problem.text);
        return (
          <div key={i} class="row">
            <span class="grow">
              {i + 1}. {titleOf(problem)}{" "}
              <small>{varies(problem.text) ? "numbers vary" : "the same for everyone"}</small>
            </span>
            {text && !varies(problem.text) && (
              <button
                class="quiet"
                onClick={() => setProblems(problems.with(i, { ...problem, text }))}
              >
                Vary its parameters
              </button>
            )}
            <RemoveButton
              what={`problem ${i + 1}`}
              onClick={() => setProblems(problems.toSpliced(i, 1))}
            />
          </div>
        );
      })}
      <div class="bar">
        <button onClick={() => setProblems([...problems, work.value])}>
          Add “{titleOf(work.value)}”
        </button>
        <FileButton label="Add problem or exam files" accept=".json,.csv,.zip" onFiles={addFiles} />
      </div>
    </section>
  );
}

function Making({ onRecord }: { onRecord: (record: Files) => void }) {
  const task = useTask();
  const [format, setFormat] = useState("html");
  const { problems } = exam.value;
  const title = setting("exam");
  const makeExam = async () => {
    const files = examFiles();
    const request = { command: "generate", problem: "exam.json", output: "exam/", format, files };
    const response = await task.start(request);
    if (!response) return;
    const sources = Object.entries(files).map(([path, text]) => [`source/${path}`, text] as const);
    downloadZip(`${nameFrom(title)}.zip`, { ...response.written, ...Object.fromEntries(sources) });
    const record = Object.entries(response.written).filter(([path]) => /\.(json|csv)$/.test(path));
    onRecord(Object.fromEntries(record.map(([path, bytes]) => [path, strFromU8(bytes)])));
  };
  const savePracticePage = async () => {
    const practice: Practice = { title, problems };
    download(
      `${nameFrom(title)}-practice.html`,
      await oneFile(asset, jsonBlock("practice", practice)),
    );
  };
  return (
    <section class="list">
      <h2>2. Make the files</h2>
      <SettingInput name="instructions" label="Instructions" />
      <div class="settings">
        <SettingInput name="versions" label="Versions" isNumber />
        <SettingInput name="seed" label="Seed" isNumber />
        <Labelled label="Format">
          <Select
            value={format}
            choices={[
              ["html", "Pages to print"],
              ["latex", "LaTeX"],
              ["markdown", "Markdown"],
              ["moodle", "Moodle quiz"],
              ["qti", "Canvas quiz"],
            ]}
            onChoose={setFormat}
          />
        </Labelled>
      </div>
      <div class="bar">
        <button class="primary" disabled={problems.length === 0} onClick={() => void makeExam()}>
          Download the exam
        </button>
        <button disabled={problems.length === 0} onClick={() => void savePracticePage()}>
          Save a practice page
        </button>
      </div>
      <small>
        The exam is a zip file of sheets, keys and rubrics; keep it, since marking needs it. A
        practice page is one file in which students work these problems with the tutor. It can show
        them the answers.
      </small>
      <TaskStatus task={task} />
      <Notices task={task} />
    </section>
  );
}

function Marking({ record, onRecord }: { record?: Files; onRecord: (record: Files) => void }) {
  const task = useTask();
  const [responses, setResponses] = useState<[string, string]>();
  const [review, setReview] = useState<[string, string]>();
  const [columns, setColumns] = useState("");
  const mark = () => {
    if (!record || !responses) return;
    const column = columns.split("\n").filter((line) => line.trim());
    task.clear();
    void task.start({ ...markingRequest(record, responses[1], review?.[1]), column });
  };
  const written = task.result.value?.written;
  const page = written?.["marks/report.html"];
  const report = page && /<main>([^]*)<\/main>/.exec(strFromU8(page))?.[1];
  const hasRecord = Object.keys(record ?? {}).some((path) => baseName(path) === "versions.json");
  return (
    <section class="list">
      <h2>3. Mark the responses</h2>
      <div class="bar">
        <FileButton label="Open the exam" accept=".zip,.json,.csv" onFiles={onRecord} />
        <small>{hasRecord ? "The exam is open." : "Its zip file, or its versions.json."}</small>
      </div>
      <div class="bar">
        <FileButton
          label="Open the responses"
          accept=".csv,.tsv,.txt"
          onFiles={(files) => setResponses(Object.entries(files)[0])}
        />
        <small>
          {responses?.[0] ??
            "A CSV file from Google Forms, Moodle, Canvas, Gradescope or your own."}
        </small>
      </div>
      <details>
        <summary>Name columns, or change marks</summary>
        <Labelled label="What a column holds, one a line, as in Your answer=2b or Notes=ignore">
          <textarea value={columns} onInput={(event) => setColumns(event.currentTarget.value)} />
        </Labelled>
        <div class="bar">
          <FileButton
            label="Open review.csv"
            accept=".csv"
            onFiles={(files) => setReview(Object.entries(files)[0])}
          />
          <small>{review?.[0] ?? "From the marks, with your own marks typed into it."}</small>
        </div>
      </details>
      <div class="bar">
        <button class="primary" disabled={!hasRecord || !responses} onClick={mark}>
          Mark
        </button>
        {written && (
          <button onClick={() => downloadZip("marks.zip", written)}>
            Download the gradebook and feedback
          </button>
        )}
      </div>
      <TaskStatus task={task} />
      <Notices task={task} />
      <Markup html={report ?? ""} />
    </section>
  );
}

export function Instructors() {
  const [record, setRecord] = useState<Files>();
  return (
    <main class="single">
      <h1>For instructors</h1>
      <p class="lead">
        Give each student a version of their own, and mark them all. Students’ names and answers
        never leave this device, and the page forgets them when you leave it.
      </p>
      <Problems />
      <Making onRecord={setRecord} />
      <Marking record={record} onRecord={setRecord} />
    </main>
  );
}
