// What checking and the tutor share: the problem's steps, and the cells for an answer to one.
import type { Response } from "../../engine/protocol";
import { verbatim } from "../parts/controls";
import { Grid } from "../parts/grid";
import { Inline } from "../parts/markup";
import { resized, widthOf, type Cells } from "../parts/paste";

export interface Step {
  ask: string;
  name: string;
  sentence: string;
  shape: number[];
  is_asked: boolean;
  outcome: "open" | "right" | "shown" | "skipped";
  answer: string;
}

/** The output of a `tutor` request. */
export interface Turn {
  question: string;
  steps: Step[];
  place: number;
  reply: string;
  closing?: string;
  state: string;
}

export const turnIn = (response: Response | undefined) =>
  response && (JSON.parse(response.output) as Turn);

const mostCells = 64;

/** A larger value, or one of more axes, is typed as a list into one cell. */
export function cellsFor({ shape }: Step, typed: Cells = []) {
  const [rows = 1, columns = 1] = shape.length === 1 ? [1, ...shape] : shape;
  const fits = shape.length <= 2 && rows * columns <= mostCells;
  return fits ? resized(typed, rows, columns, "") : resized(typed, 1, 1, "");
}

/** An empty cell is left out, so the engine says how many entries are missing. */
export function answerIn(cells: Cells) {
  const entries = cells.flat().filter((cell) => cell.trim());
  return entries.length > 1 ? `[${entries.join("; ")}]` : (entries[0] ?? "");
}

export function AnswerCells(props: { step: Step; typed?: Cells; onType: (cells: Cells) => void }) {
  const { step, onType } = props;
  const cells = cellsFor(step, props.typed);
  const place = (block: Cells) => {
    const isLine = Math.min(block.length, widthOf(block)) === 1 && cells.length === 1;
    onType(cellsFor(step, isLine ? [block.flat()] : block));
  };
  return (
    <div class="row">
      {step.name.includes("<math") && (
        <span class="symbol">
          <Inline html={step.name} /> =
        </span>
      )}
      {cells.flat().length === 1 ? (
        <input
          {...verbatim}
          class="answer"
          aria-label={step.ask}
          value={cells[0]?.[0]}
          onInput={(event) => onType([[event.currentTarget.value]])}
        />
      ) : (
        <Grid
          name={step.ask}
          cells={cells}
          onCell={(row, column, text) =>
            onType(cells.with(row, cells[row]?.with(column, text) ?? []))
          }
          onCells={place}
        />
      )}
    </div>
  );
}
