// The tutor. What it says and does is the library's; this shows it, and passes on the answers.
import { useEffect, useRef, useState } from "preact/hooks";
import { withJson } from "../json/edit";
import { isMembers, valueAt } from "../json/value";
import { TaskStatus, useTask } from "../parts/controls";
import { Inline, Markup } from "../parts/markup";
import type { Cells } from "../parts/paste";
import { stored } from "../storage";
import { parsed, requestOn, type Work } from "../work";
import { AnswerCells, answerIn, turnIn, type Step } from "./answers";

/** The lesson in progress: the problem that it began from, its numbers, and the tutor's state. */
const lesson = stored<{ origin: string; text: string; state?: string }>("lesson", {
  origin: "",
  text: "",
});

export const varies = (text: string) => valueAt(parsed(text), ["vary"]) !== undefined;

/** Unless the problem says what varies, its parameters do. Nothing if it has none. */
export function varying(text: string) {
  if (varies(text)) return text;
  const parameters = valueAt(parsed(text), ["parameters"]);
  if (!isMembers(parameters) || valueAt(parsed(text), ["letters"])) return undefined;
  const range = '{"from": -0.9, "to": 0.9, "except": 0}';
  const members = [...parameters.keys()].map((name) => `${JSON.stringify(name)}: ${range}`);
  return withJson(text, ["vary"], `{${members.join(", ")}}`);
}

const outcomeWords = { open: "", right: "right", shown: "shown", skipped: "skipped" };

const DoneSteps = ({ steps }: { steps: Step[] }) => (
  <ol class="done">
    {steps.map((step) => (
      <li key={step.ask}>
        <Inline html={step.name} /> {step.answer && `= ${step.answer} `}
        <small class={step.outcome === "right" ? "good" : ""}>{outcomeWords[step.outcome]}</small>
      </li>
    ))}
  </ol>
);

export function Practise({ problem }: { problem: Work }) {
  const [tutor, drawing] = [useTask(), useTask()];
  const [replies, setReplies] = useState<string[]>([]);
  const [typed, setTyped] = useState<Cells>();
  const prompt = useRef<HTMLDivElement>(null);
  const turn = turnIn(tutor.result.value);

  const takeTurn = async (text: string, state?: string, say?: string) => {
    const request = requestOn({ ...problem, text }, { command: "tutor", state, say });
    const next = turnIn(await tutor.start(request));
    if (!next) return false;
    lesson.value = { origin: problem.text, text, state: next.state };
    const hasMoved = !say || next.place !== turn?.place;
    setReplies((before) => [...(hasMoved ? [] : before), next.reply]);
    if (hasMoved) setTyped(undefined);
    if (say) {
      setTimeout(() => {
        if (hasMoved) prompt.current?.querySelector<HTMLElement>("input, .primary")?.focus();
        prompt.current?.scrollIntoView({ block: "nearest" });
      });
    }
    return true;
  };
  const say = (line: string) => void takeTurn(lesson.value.text, turn?.state, line);
  useEffect(() => {
    const { origin, text, state } = lesson.value;
    if (origin !== problem.text) {
      void takeTurn(problem.text);
      return;
    }
    // A newer release may have other steps than those of the state that was kept.
    void takeTurn(text, state).then((isGood) => !isGood && tutor.fault.value && takeTurn(text));
  }, [problem]);

  const family = varying(problem.text);
  const drawNumbers = async (text: string) => {
    const seed = Math.floor(Math.random() * 2 ** 31);
    const response = await drawing.start(
      requestOn({ ...problem, text }, { command: "generate", seed, count: 1 }),
    );
    if (response) await takeTurn(response.output);
  };
  const freshButton = (style?: string) =>
    family && (
      <button class={style} onClick={() => void drawNumbers(family)}>
        Fresh numbers
      </button>
    );

  const step = turn?.steps[turn.place];
  return (
    <>
      <div class="bar tools">
        {freshButton()}
        <button class="quiet" onClick={() => void takeTurn(lesson.value.text)}>
          Start again
        </button>
      </div>
      <TaskStatus task={drawing} />
      <Markup html={turn?.question ?? ""} isStale={tutor.fault.value !== undefined} />
      {turn && turn.place > 0 && (
        <DoneSteps
          steps={turn.steps.slice(0, turn.place).filter((each) => each.outcome !== "open")}
        />
      )}
      <div ref={prompt} class={turn ? "prompt tools" : ""}>
        <div aria-live="polite">
          {replies.map((reply, i) => (
            <Markup key={i} html={reply} />
          ))}
          {step && (
            <p>
              <b>
                {turn.place + 1} of {turn.steps.length}.
              </b>{" "}
              <Inline html={step.sentence} />
            </p>
          )}
          {turn?.closing && <Markup html={turn.closing} />}
        </div>
        {step && (
          <form
            class="list"
            onSubmit={(event) => {
              event.preventDefault();
              if (answerIn(typed ?? [])) say(answerIn(typed ?? []));
            }}
          >
            <AnswerCells step={step} typed={typed} onType={setTyped} />
            <div class="bar">
              <button class="primary">Check</button>
              {Object.entries({
                hint: "Hint",
                show: "Show",
                skip: "Skip",
                back: "Back",
                quit: "Finish",
              }).map(([line, title]) => (
                <button key={line} type="button" class="quiet" onClick={() => say(line)}>
                  {title}
                </button>
              ))}
            </div>
          </form>
        )}
        {turn?.closing && freshButton("primary")}
        <TaskStatus task={tutor} />
      </div>
    </>
  );
}
