import { effect } from "@preact/signals";
import { render } from "preact";
import { App, instructorsHash, isForInstructors, Notice, openFiles, tab } from "./app";
import { embeddedJson, isOneFile, loadMathFont } from "./assets";
import { engineFiles } from "./engine";
import { holdsProblem, workInLink } from "./link";
import { takeFiles } from "./parts/controls";
import { followEdits } from "./solving";
import { notice } from "./storage";
import { typedAnswers } from "./views/check";
import { PracticePage, type Practice } from "./views/practice_page";
import { open, openings } from "./work";

async function followAddress() {
  const { hash } = location;
  isForInstructors.value = hash === instructorsHash;
  if (!holdsProblem(hash)) return;
  // The link leaves the address, so that a reload keeps the edits that follow.
  history.replaceState(null, "", location.href.split("#")[0]);
  const linked = await workInLink(hash);
  if (linked) {
    open(linked, true);
    tab.value = "Solution";
  } else {
    notice.value = "This link holds no whole problem. It may have been cut short.";
  }
}

/** Waits for the page's own files, which the fetching would slow. */
async function keepForOffline() {
  await engineFiles;
  if (!isOneFile && "serviceWorker" in navigator)
    await navigator.serviceWorker.register("offline.js");
}

async function startApp(root: HTMLElement) {
  effect(() => {
    if (openings.value > 0) typedAnswers.value = [];
  });
  await followAddress();
  keepForOffline().catch(() => undefined); // The page still works.
  followEdits();
  addEventListener("hashchange", () => void followAddress());
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    takeFiles(event.dataTransfer.files, openFiles);
  });
  render(<App />, root);
}

const root = document.getElementById("app") ?? document.body;
const practice = embeddedJson("practice") as Practice | undefined;
if (practice) {
  document.title = practice.title;
  render(
    <>
      <PracticePage {...practice} />
      <Notice />
    </>,
    root,
  );
} else {
  void startApp(root);
}
void loadMathFont();
