// The views that are one document about the problem: its other conventions, and its formulas.
import { useEffect } from "preact/hooks";
import type { Request } from "../../engine/protocol";
import { Checkbox, Labelled, TaskStatus, useTask, verbatim } from "../parts/controls";
import { Markup, Typeset } from "../parts/markup";
import { stored } from "../storage";
import { get, requestOn, work } from "../work";

function Report({ request }: { request: Request }) {
  const task = useTask();
  useEffect(
    () => void task.start({ ...request, format: "html", fragment: true }),
    [JSON.stringify(request)],
  );
  return (
    <>
      <TaskStatus task={task} />
      <Markup html={task.result.value?.output ?? ""} isStale={task.isStale} />
    </>
  );
}

export const Compare = () => (
  <>
    <p class="lead">
      Courses give one name to different equations. If your key disagrees, look for its numbers
      here.
    </p>
    <Report request={requestOn(work.value, { command: "compare" })} />
  </>
);

const derivation = stored("derivation", {
  isOwnFormula: false,
  expand: false,
  formula: "norm(X @ w - y)^2",
  by: "w",
  letters: "X[N,d], w[d], y[N]",
});

function OwnFormula() {
  const { formula, by, letters } = derivation.value;
  const field = (key: "formula" | "by" | "letters", label: string) => (
    <Labelled label={label}>
      <input
        {...verbatim}
        class="code"
        value={derivation.value[key]}
        onInput={({ currentTarget }) => {
          derivation.value = { ...derivation.value, [key]: currentTarget.value };
        }}
      />
    </Labelled>
  );
  const listed = (text: string) => (text.trim() ? [text] : []);
  return (
    <>
      <div class="list tools">
        {field("formula", "Differentiate")}
        <Typeset formula={formula} />
        {field("by", "With respect to")}
        {field("letters", "Its vectors and matrices, with their sizes")}
      </div>
      {formula.trim() && (
        <Report
          request={{ command: "derive", formula, by: listed(by), letters: listed(letters) }}
        />
      )}
    </>
  );
}

export function Letters() {
  const chosen = derivation.value;
  const request = { command: "solve", in_letters: !get("letters"), expand: chosen.expand };
  return (
    <>
      <div class="bar tools">
        {["This problem", "Another formula"].map((title, i) => (
          <label key={title} class="checkbox">
            <input
              type="radio"
              name="derived"
              checked={chosen.isOwnFormula === i > 0}
              onChange={() => (derivation.value = { ...chosen, isOwnFormula: i > 0 })}
            />
            {title}
          </label>
        ))}
        {!chosen.isOwnFormula && (
          <Checkbox
            label="Write named values out"
            checked={chosen.expand}
            onToggle={(expand) => (derivation.value = { ...chosen, expand })}
          />
        )}
      </div>
      {chosen.isOwnFormula ? <OwnFormula /> : <Report request={requestOn(work.value, request)} />}
    </>
  );
}
