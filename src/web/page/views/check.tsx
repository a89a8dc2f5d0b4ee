import { useEffect, useRef } from "preact/hooks";
import { Checkbox, TaskStatus, useTask } from "../parts/controls";
import { Inline, Markup } from "../parts/markup";
import type { Cells } from "../parts/paste";
import { stored } from "../storage";
import { requestOn, work } from "../work";
import { AnswerCells, answerIn, cellsFor, turnIn } from "./answers";

/** The student's answers to the problem in hand, by ask. */
export const typedAnswers = stored<[string, Cells][]>("answers", []);
const choices = stored("checking", { withWorking: false, hint: false });

/** A problem may have 2,000 asks, whose cells would freeze the page. */
const mostSteps = 60;

export function Check() {
  const [listing, marking] = [useTask(), useTask()];
  const report = useRef<HTMLDivElement>(null);
  const problem = work.value;
  useEffect(() => {
    marking.clear();
    void listing.start(requestOn(problem, { command: "tutor" }));
  }, [problem]);

  const { withWorking, hint } = choices.value;
  const typed = new Map(typedAnswers.value);
  const all = turnIn(listing.result.value)?.steps ?? [];
  const wanted = all.filter((step) => withWorking || step.is_asked);
  const steps = wanted.slice(0, mostSteps);
  const answers = steps
    .map((step) => [step.ask, answerIn(cellsFor(step, typed.get(step.ask)))] as const)
    .filter(([, answer]) => answer);
  const mark = async () => {
    const files = { "your answers": JSON.stringify(Object.fromEntries(answers)) };
    const request = { command: "check", answers: "your answers", files, hint };
    marking.clear();
    await marking.start(requestOn(problem, { ...request, format: "html", fragment: true }));
    setTimeout(() => report.current?.scrollIntoView({ block: "nearest" }));
  };
  return (
    <>
      <p class="lead">
        Type any of your values, with the digits that you wrote down. If one is wrong, gradstep
        looks for the slip that gives it.
      </p>
      <TaskStatus task={listing} />
      <form
        class="list tools"
        onSubmit={(event) => {
          event.preventDefault();
          if (answers.length > 0) void mark();
        }}
      >
        {all.some((step) => !step.is_asked) && (
          <Checkbox
            label="Also the values on the way"
            checked={withWorking}
            onToggle={(is) => (choices.value = { hint, withWorking: is })}
          />
        )}
        {steps.map((step) => (
          <div key={step.ask}>
            <small>
              <Inline html={step.sentence} />
            </small>
            <AnswerCells
              step={step}
              typed={typed.get(step.ask)}
              onType={(cells) => {
                typedAnswers.value = [...typed.set(step.ask, cells)];
                marking.clear();
              }}
            />
          </div>
        ))}
        {wanted.length > mostSteps && (
          <p class="note">Only the first {mostSteps} values are listed.</p>
        )}
        <div class="bar">
          <button class="primary" aria-disabled={answers.length === 0}>
            Check my answers
          </button>
          <Checkbox
            label="Hints only, no right answers"
            checked={hint}
            onToggle={(is) => (choices.value = { withWorking, hint: is })}
          />
        </div>
      </form>
      <div ref={report} aria-live="polite">
        <TaskStatus task={marking} />
        <Markup html={marking.result.value?.output ?? ""} />
      </div>
    </>
  );
}
