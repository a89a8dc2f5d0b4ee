// The problem as a form, for a student who has never seen JSON.
import { computed } from "@preact/signals";
import { countValues } from "../json/value";
import { Details, Labelled } from "../parts/controls";
import { get, longestParsed, problem, work } from "../work";
import { Group, Input, TextList } from "./fields";
import { KeyField, OtherKeys } from "./keys";
import { kindOfModel, Loss, Model } from "./model";
import { Training } from "./optimizer";
import { MoreSamples, Samples, SampleTable } from "./samples";
import { starters } from "./starters";
import { Values } from "./values";

/** More inputs than this would make typing slow. */
const mostValues = 1500;

const keysOfNumbers = ["given", "parameters", "data", "dataset", "test", "loss", "optimizer"];

const whyNoForm = computed(() => {
  const root = problem.value;
  if (work.value.text.length > longestParsed || (root && countValues(root) > mostValues)) {
    return "This problem is too large for the form. Edit it on the JSON tab.";
  }
  return root ? "" : "The JSON has a mistake. Mend it on the JSON tab, or undo.";
});

export function Form() {
  if (whyNoForm.value) return <p class="note">{whyNoForm.value}</p>;
  const kind = kindOfModel();
  const hasNumbers = kind !== "architecture";
  const hasLoss = hasNumbers && kind !== "loss";
  const shown = ["title", "ask", "vary", kind];
  if (hasNumbers) shown.push(...keysOfNumbers, get("epochs") === undefined ? "steps" : "epochs");
  if (hasLoss) shown.push("reduction");
  return (
    <div class="form">
      <Labelled label="Title">
        <Input path={["title"]} placeholder="Untitled problem" optional />
      </Labelled>
      <Model />
      {hasNumbers && (
        <>
          <Group title="Parameters" hint="the values that are updated">
            <Values
              path={["parameters"]}
              noun="parameter"
              other={{ key: "given", verb: "Keep it fixed" }}
            />
          </Group>
          <Group title="Given" hint="the values that stay fixed">
            <Values
              path={["given"]}
              noun="value"
              other={{ key: "parameters", verb: "Update it" }}
            />
            <MoreSamples />
          </Group>
          <Samples />
          {get("test") !== undefined && (
            <Group title="Test samples" hint="predicted, but not trained on">
              <SampleTable name="test" />
            </Group>
          )}
          {hasLoss && <Loss />}
          <Training />
        </>
      )}
      <Group title="What to find" hint="leave it empty for the usual">
        <TextList path={["ask"]} noun="quantity" placeholder="grad(w)" optional />
        <small>
          {hasNumbers
            ? "Any name or formula, such as yhat, grad(w), W1[1,2], loss in 2 or loss after."
            : "Such as shape(2), parameter_count(1) or parameter_count()."}
        </small>
      </Group>
      <Group title="More" hint="rounding, penalties, batches and the rest">
        <OtherKeys path={[]} shown={shown} withheld={starters.map(({ key }) => key)} />
        {get("vary") !== undefined && (
          <Details summary="How fresh numbers are drawn">
            <KeyField path={["vary"]} />
          </Details>
        )}
      </Group>
    </div>
  );
}
