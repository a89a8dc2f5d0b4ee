// A block of numbers as it comes from a spreadsheet, a PDF, NumPy, MATLAB or LaTeX.

export type Cells = string[][];

const isNumber = (cell: string) => /^[-+]?[\d.,]*\d\.?([eE][-+]?\d+)?(\/\d+)?$/.test(cell);

/** 0,5 is a half. 1,234 may mean either of two things, so it is left for the engine to refuse. */
const withPoint = (cell: string) =>
  /^-?\d+,\d+$/.test(cell) && !/^-?[1-9]\d{0,2},\d{3}$/.test(cell) ? cell.replace(",", ".") : cell;

function cellsOf(line: string) {
  if (/[\t;]/.test(line)) return line.split(/[\t;]/).map((cell) => withPoint(cell.trim()));
  const words = line.trim().split(/\s+/);
  const hasDecimalCommas = words.length > 1 && words.every((word) => /^-?\d+(,\d+)?$/.test(word));
  return hasDecimalCommas ? words.map(withPoint) : line.split(/[\s,]+/).filter(Boolean);
}

/** Nothing for what belongs in one cell, such as a number or a formula. */
export function pastedBlock(text: string): Cells | undefined {
  if (/^\s*[-−]?\d+,\d+\s*$/.test(text)) return undefined;
  const plain = text
    .replaceAll("−", "-")
    .replace(/\\(begin|end)\{\w+\*?\}|^\s*(\w+\.)?(array|tensor)(?=\()/g, "")
    .replace(/\\\\|\]\s*,?\s*\[/g, "\n")
    .replaceAll("&", "\t")
    .replace(/^\s*\(([^()]*)\)\s*$/, "$1")
    .replace(/[[\]⎡⎤⎢⎥⎣⎦]/g, " ");
  const lines = plain.split(/[\r\n]+/).filter((line) => line.trim());
  // On one line, semicolons part the rows. On several, they part the cells or end a row.
  const rows = (lines.length === 1 ? (lines[0]?.split(";") ?? []) : lines)
    .map((line) => cellsOf(line.replace(/;\s*$/, "")))
    .filter((row) => row.length > 0);
  const isHeader = rows.length > 1 && !rows[0]?.some(isNumber) && rows[1]?.some(isNumber);
  if (isHeader) rows.shift();
  const isTable = plain.includes("\t") || rows.flat().every(isNumber);
  return isTable && rows.flat().length > 1 ? rows : undefined;
}

export const widthOf = (cells: Cells) => cells.reduce((most, row) => Math.max(most, row.length), 0);

export function resized(cells: Cells, rows: number, columns: number, filler = "0"): Cells {
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => cells[row]?.[column] ?? filler),
  );
}

/** A block at the first cell takes the whole grid's place. Elsewhere the grid grows to hold it. */
export function withBlock(cells: Cells, top: number, left: number, block: Cells): Cells {
  if (top === 0 && left === 0) return resized(block, block.length, widthOf(block), "");
  const rows = Math.max(cells.length, top + block.length);
  return resized(cells, rows, Math.max(widthOf(cells), left + widthOf(block))).map((line, row) =>
    line.map((cell, column) => block[row - top]?.[column - left] ?? cell),
  );
}
