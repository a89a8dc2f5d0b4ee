// The library's JSON form (docs/library.md), and the messages that carry it to and from a worker.

export type Files = Record<string, string>;

export interface Request {
  command: string;
  files?: Files;
  [option: string]: unknown;
}

export const solveForPage = { command: "solve", format: "html", fragment: true };

export interface Fault {
  message: string;
  hint?: string;
  source?: string;
  line?: number;
  column?: number;
}

export interface Response {
  status: number;
  output: string;
  notices: string[];
  errors: Fault[];
  written: Record<string, Uint8Array<ArrayBuffer>>;
}

/** The status of a request that could not be carried out. */
export const badInput = 2;

export interface Progress {
  step: number;
  steps: number;
}

/** The benchmark reads `milliseconds`, the time that the worker took. */
export type FromWorker =
  { progress: Progress } | { response: Response; milliseconds: number } | { crash: string };
