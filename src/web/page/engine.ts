// Runs requests off the page's thread, so that no problem can freeze it.
import { batch, signal } from "@preact/signals";
import {
  badInput,
  type Fault,
  type FromWorker,
  type Progress,
  type Request,
  type Response,
} from "../engine/protocol";
import { asset } from "./assets";

export const engineFiles = Promise.all([
  asset("engine.wasm").then(async (file) => WebAssembly.compile(await file.arrayBuffer())),
  asset("worker.js").then(async (file) =>
    URL.createObjectURL(new Blob([await file.text()], { type: "text/javascript" })),
  ),
]);

interface Job {
  request: Request;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** A run that is no longer wanted gets this long to end by itself, which saves starting anew. */
const graceMilliseconds = 100;
/** Progress shows only for a run that takes longer than this. */
const patienceMilliseconds = 400;

function failed(message: string, hint: string): Response {
  return { status: badInput, output: "", notices: [], errors: [{ message, hint }], written: {} };
}

/** One worker, which takes requests in turn. */
export class Engine {
  private worker?: Worker;
  private queue: Promise<unknown> = Promise.resolve();

  /** Gives nothing if the job is aborted. */
  run(job: Job): Promise<Response | undefined> {
    const response = this.queue
      .then(() => this.carryOut(job))
      .catch(() =>
        failed("gradstep could not start", "reload the page, or try a browser from 2023 or later"),
      );
    this.queue = response;
    return response.then((given) => (job.signal?.aborted ? undefined : given));
  }

  private async carryOut({ request, signal, onProgress }: Job): Promise<Response | undefined> {
    const [code, script] = await engineFiles;
    if (signal?.aborted) return undefined;
    if (!this.worker) {
      this.worker = new Worker(script);
      this.worker.postMessage(code);
    }
    const worker = this.worker;
    return new Promise((resolve, reject) => {
      let timer: number | undefined;
      const abort = () =>
        (timer = window.setTimeout(() => end(undefined, true), graceMilliseconds));
      const end = (response: Response | undefined, isSpent: boolean) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
        if (isSpent) {
          worker.terminate();
          this.worker = undefined;
        }
        resolve(response);
      };
      signal?.addEventListener("abort", abort);
      worker.onerror = () => reject(new Error("the worker did not start"));
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if ("progress" in data) onProgress?.(data.progress);
        if ("response" in data) end(data.response, false);
        if ("crash" in data) {
          const hint = "make it smaller, or use gradstep on the command line";
          end(failed(`the browser could not finish this problem (${data.crash})`, hint), true);
        }
      };
      worker.postMessage(request);
    });
  }
}

/** A request that is made again and again, each time in place of the last. */
export class Task {
  /** The last response that was no error. */
  readonly result = signal<Response>();
  readonly fault = signal<Fault>();
  /** Set while a run is proving long. */
  readonly progress = signal<Progress>();
  readonly wasStopped = signal(false);
  private request?: Request;
  private controller?: AbortController;

  constructor(private engine: Engine) {}

  /** Gives nothing for an error, or if the task is stopped or started again first. */
  async start(request: Request): Promise<Response | undefined> {
    this.cancel();
    this.request = request;
    const { signal } = (this.controller = new AbortController());
    let isLong = false;
    const onProgress = (progress: Progress) => {
      if (isLong && !signal.aborted) this.progress.value = progress;
    };
    const timer = setTimeout(() => {
      isLong = true;
      onProgress({ step: 0, steps: 0 });
    }, patienceMilliseconds);
    const response = await this.engine.run({ request, signal, onProgress });
    clearTimeout(timer);
    if (!response) return undefined;
    const isGood = response.status !== badInput;
    batch(() => {
      this.progress.value = undefined;
      this.fault.value = isGood ? undefined : response.errors[0];
      if (isGood) this.result.value = response;
    });
    return isGood ? response : undefined;
  }

  cancel() {
    this.controller?.abort();
    this.progress.value = undefined;
    this.wasStopped.value = false;
  }

  /** As the user does, who may then want it again. */
  stop() {
    this.cancel();
    this.wasStopped.value = true;
  }

  again() {
    if (this.request) void this.start(this.request);
  }

  clear() {
    this.cancel();
    this.result.value = this.fault.value = undefined;
  }

  /** Whether `result` may not be that of the last request. */
  get isStale() {
    return (
      this.fault.value !== undefined || this.progress.value !== undefined || this.wasStopped.value
    );
  }
}

/** Apart from the solution's, so that a long solution holds up no other view. */
export const sideEngine = new Engine();
