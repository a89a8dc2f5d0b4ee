// The frame: the problem on the left, and views of it on the right. On a phone, one at a time.
import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Files } from "../engine/protocol";
import { download, downloadZip, nameFrom } from "./files";
import { faultId } from "./form/fields";
import { Form } from "./form/form";
import { attachCsv } from "./form/samples";
import { linkTo } from "./link";
import { FileButton, Tabs, TaskStatus } from "./parts/controls";
import { solving } from "./solving";
import { notice, stored } from "./storage";
import { Check } from "./views/check";
import { About, Gallery, Link } from "./views/dialogs";
import { addFiles, isExamFile, workAmong } from "./views/exam";
import { Instructors } from "./views/instructors";
import { Practise } from "./views/practise";
import { Compare, Letters } from "./views/reports";
import { Solution } from "./views/solution";
import { open, openings, problem, titleOf, undo, undos, work } from "./work";

const views = {
  Solution,
  Check,
  Practise: () => <Practise problem={work.value} />,
  Compare,
  Letters,
};
type View = keyof typeof views;

const narrow = matchMedia("screen and (max-width: 56rem)");
const isNarrow = signal(narrow.matches);
narrow.onchange = () => (isNarrow.value = narrow.matches);

export const tab = stored<View | "Problem">("tab", "Solution");
const editing = stored<"Form" | "JSON">("editing", "Form");
export const isForInstructors = signal(false);
export const instructorsHash = "#instructors";

/** Takes a problem, a data set for the problem in hand, both, or an exam. */
export function openFiles(files: Files) {
  const texts = Object.entries(files)
    .filter(([name]) => !/\.(csv|tsv|txt)$/i.test(name))
    .map(([, text]) => text);
  if (texts.some(isExamFile)) {
    addFiles(files);
    location.hash = instructorsHash;
  } else if (texts.length > 0) {
    for (const text of texts.toReversed()) open(workAmong(files, text), true);
  } else if (problem.value) {
    attachCsv(files);
  }
}

function save() {
  const { text, files } = work.value;
  const name = nameFrom(titleOf(work.value));
  if (Object.keys(files).length === 0) download(`${name}.json`, text);
  else downloadZip(`${name}.zip`, { ...files, [`${name}.json`]: text });
}

function JsonEditor() {
  const parent = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const mounted = import("./json/editor").then(
      ({ mountEditor }) => parent.current && mountEditor(parent.current),
    );
    return () => void mounted.then((unmount) => unmount?.());
  }, []);
  return <div ref={parent} />;
}

function Header() {
  const [dialog, setDialog] = useState<"gallery" | "about" | { address: string }>();
  const close = () => setDialog(undefined);
  const share = async () => {
    const address = await linkTo(work.value);
    if (address) setDialog({ address });
    else notice.value = "This problem is too large for a link. Save it as a file.";
  };
  return (
    <header>
      <button class="brand" aria-label="gradstep: about" onClick={() => setDialog("about")}>
        gradstep
      </button>
      {!isForInstructors.value && (
        <>
          <button onClick={() => setDialog("gallery")}>Gallery</button>
          <FileButton
            label="Open"
            accept=".json,.csv,.tsv,.zip"
            class="quiet"
            onFiles={openFiles}
          />
          <button class="quiet" onClick={save}>
            Save
          </button>
          <button class="quiet" onClick={() => void share()}>
            Share
          </button>
        </>
      )}
      {(isForInstructors.value || !isNarrow.value) && <OtherScreen />}
      {dialog === "gallery" && <Gallery onClose={close} onStart={() => (tab.value = "Problem")} />}
      {dialog === "about" && <About onClose={close} />}
      {typeof dialog === "object" && <Link address={dialog.address} onClose={close} />}
    </header>
  );
}

const OtherScreen = () =>
  isForInstructors.value ? (
    <a href="#">Back to the problem</a>
  ) : (
    <a href={instructorsHash}>For instructors</a>
  );

function Editing() {
  return (
    <>
      <div class="bar pane-top">
        <Tabs
          label="How to edit the problem"
          names={["Form", "JSON"]}
          chosen={editing.value}
          onChoose={(name) => (editing.value = name)}
        />
        <button class="quiet" aria-disabled={undos.value.length === 0} onClick={undo}>
          Undo
        </button>
      </div>
      <div role="tabpanel" aria-labelledby={`tab-${editing.value}`} class="pane editing">
        {editing.value === "Form" ? <Form /> : <JsonEditor />}
        {isNarrow.value && <OtherScreen />}
      </div>
      <TaskStatus task={solving} id={faultId} />
    </>
  );
}

function Workspace() {
  const names = Object.keys(views) as View[];
  const isEditing = isNarrow.value && tab.value === "Problem";
  const view = names.find((name) => name === tab.value) ?? "Solution";
  const Shown = views[view];
  // The form beside the solution follows a frame later, so that it does not hold that up.
  const [isPainted, setPainted] = useState(false);
  useEffect(() => setPainted(true), []);
  return (
    <main class="workspace">
      {!isNarrow.value && (
        <section class="side problem" aria-label="Problem">
          {isPainted && <Editing />}
        </section>
      )}
      <section class="side" aria-label="Views of the problem">
        <Tabs<View | "Problem">
          label="Views"
          names={isNarrow.value ? ["Problem", ...names] : names}
          chosen={isEditing ? "Problem" : view}
          onChoose={(name) => (tab.value = name)}
        />
        {isEditing ? (
          <Editing />
        ) : (
          <div
            key={`${view} ${openings.value}`}
            role="tabpanel"
            aria-labelledby={`tab-${view}`}
            class="pane"
            tabIndex={0}
          >
            <Shown />
          </div>
        )}
        {isNarrow.value && !isEditing && view === "Solution" && <TaskStatus task={solving} />}
      </section>
    </main>
  );
}

export function Notice() {
  const text = notice.value;
  useEffect(() => {
    const timer = setTimeout(() => (notice.value = ""), 7000);
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <div class="notice" role="status">
      {text}
    </div>
  );
}

export const App = () => (
  <>
    <Header />
    {isForInstructors.value ? <Instructors /> : <Workspace />}
    <Notice />
  </>
);
