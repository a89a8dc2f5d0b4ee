// The problem's text in CodeMirror, with completion from the schema and the engine's errors.
import { autocompletion, closeBrackets, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { effect } from "@preact/signals";
import { getLocation } from "jsonc-parser";
import { catalog } from "../catalog";
import { faultOffset, solving } from "../solving";
import { change, longestParsed, work } from "../work";
import { keysAt, wordsAt } from "./schema";
import type { Path } from "./value";

/** CodeMirror's own JSON has no comments. */
const jsonWithComments = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^\/\/.*|^\/\*.*?\*\//)) return "comment";
    if (stream.match(/^"(?:[^"\\]|\\.)*"?/)) return stream.match(/^\s*:/, false) ? null : "string";
    if (stream.match(/^-?\d[\d.eE+-]*|^true|^false/)) return "number";
    stream.next();
    return null;
  },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--accent)" },
]);

/** The words that a value may be, each with what it stands for. */
function wordsFor(path: Path): [string, string?][] {
  const titled = (rows: { name: string; title: string }[]) =>
    rows.map(({ name, title }): [string, string] => [name, title]);
  const place = path.filter((key) => typeof key === "string").join(".");
  if (place === "optimizer.name") return titled(catalog.optimizers);
  if (place === "optimizer.convention") return Object.entries(catalog.conventions);
  if (place === "loss") return titled(catalog.losses);
  const isActivation = place === "neuron" || place === "layers";
  return (isActivation ? catalog.activations : wordsAt(path)).map((word) => [word]);
}

function complete(context: CompletionContext) {
  const word = context.matchBefore(/"\w*/);
  if (!word || context.state.doc.length > longestParsed) return null;
  const { path, isAtPropertyKey, previousNode } = getLocation(
    context.state.doc.toString(),
    context.pos,
  );
  // A quote that closes a string starts no word.
  if (previousNode && previousNode.offset !== word.from) return null;
  const words = isAtPropertyKey
    ? keysAt(path.slice(0, -1)).map(([key, { description }]) => [key, description] as const)
    : wordsFor(path);
  return {
    from: word.from + 1,
    options: words.map(([label, info]) => ({ label, info })),
    validFor: /^\w*$/,
  };
}

function showFault(view: EditorView) {
  const [fault, offset] = [solving.fault.value, faultOffset.value];
  const diagnostics = [];
  if (fault && offset !== undefined) {
    const from = Math.min(offset, view.state.doc.length);
    const length = /^("[^"\n]*"|[\w.]+|.)?/.exec(view.state.sliceDoc(from, from + 80))?.[0].length;
    const message = [fault.message, fault.hint].filter(Boolean).join("\n");
    diagnostics.push({ from, to: from + (length ?? 0), severity: "error" as const, message });
  }
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

/** Returns what removes the editor again. */
export function mountEditor(parent: HTMLElement) {
  let text = work.peek().text;
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      lineNumbers(),
      lintGutter(),
      history(),
      closeBrackets(),
      bracketMatching(),
      jsonWithComments,
      syntaxHighlighting(colours),
      autocompletion({ override: [complete], icons: false }),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.darkTheme.of(matchMedia("(prefers-color-scheme: dark)").matches),
      EditorView.contentAttributes.of({ "aria-label": "The problem as JSON" }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        const isTyped = docChanged && !transactions.some((each) => each.isUserEvent("follow"));
        if (isTyped) change({ text: (text = state.doc.toString()) });
      }),
    ],
  });
  const stops = [
    effect(() => {
      if (work.value.text === text) return;
      text = work.value.text;
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert: text },
        userEvent: "follow",
      });
    }),
    effect(() => showFault(view)),
  ];
  return () => {
    for (const stop of stops) stop();
    view.destroy();
  };
}
