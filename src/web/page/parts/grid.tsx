// A number, a vector or a matrix as cells to type or paste into.
import { verbatim } from "./controls";
import { pastedBlock, widthOf, withBlock, type Cells } from "./paste";

interface Props {
  name: string;
  cells: Cells;
  headers?: string[];
  isInvalid?: (row: number, column: number) => boolean;
  onCell: (row: number, column: number, text: string) => void;
  onCells: (cells: Cells) => void;
}

export function Grid({ name, cells, headers, isInvalid, onCell, onCells }: Props) {
  const width = widthOf(cells);
  const isOne = width * cells.length === 1;
  const label = (row: number, column: number) => {
    if (headers) return `${name}, row ${row + 1}, ${headers[column] ?? ""}`;
    if (cells.length > 1) return `${name}, row ${row + 1}, column ${column + 1}`;
    return isOne ? name : `${name}, entry ${column + 1}`;
  };
  const columnWidth = (column: number) => {
    const longest = Math.max(...cells.map((row) => row[column]?.length ?? 0));
    return `calc(${Math.min(Math.max(longest, 5), 24)}ch + 1em)`;
  };
  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLElement }) => {
    const step = { ArrowUp: -width, ArrowDown: width }[event.key];
    const inputs = [...event.currentTarget.querySelectorAll("input")];
    const next = step && inputs[inputs.indexOf(event.target as HTMLInputElement) + step];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.select();
  };
  return (
    <div
      class={isOne || headers ? "grid" : "grid bracketed"}
      style={{ gridTemplateColumns: cells[0]?.map((_, column) => columnWidth(column)).join(" ") }}
      onKeyDown={onKeyDown}
    >
      {headers?.map((header) => (
        <span key={header} aria-hidden="true">
          {header}
        </span>
      ))}
      {cells.flatMap((line, row) =>
        line.map((cell, column) => (
          <input
            {...verbatim}
            key={`${row} ${column}`}
            aria-label={label(row, column)}
            aria-invalid={isInvalid?.(row, column)}
            value={cell}
            onInput={(event) => onCell(row, column, event.currentTarget.value)}
            onPaste={(event) => {
              const block = pastedBlock(event.clipboardData?.getData("text") ?? "");
              if (!block) return;
              event.preventDefault();
              onCells(withBlock(cells, row, column, block));
            }}
          />
        )),
      )}
    </div>
  );
}
