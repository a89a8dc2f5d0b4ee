// Calls into engine.cpp, in a worker or in Node.js.
import type { Progress, Request, Response } from "./protocol";

interface Listener {
  progress(step: number, steps: number): void;
  file(path: string, bytes: Uint8Array): void;
}

/** What Emscripten's engine.mjs exports. */
export type ModuleFactory = (settings: {
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance) => void,
  ): void;
}) => Promise<{ run(request: string, listener: Listener): string }>;

export type Run = (request: Request, onProgress?: (progress: Progress) => void) => Response;

export async function startEngine(create: ModuleFactory, code: WebAssembly.Module): Promise<Run> {
  const engine = await create({
    instantiateWasm: (imports, receive) => receive(new WebAssembly.Instance(code, imports)),
  });
  return (request, onProgress) => {
    const files = new Map<string, Uint8Array<ArrayBuffer>>();
    const text = engine.run(JSON.stringify(request), {
      progress: (step, steps) => onProgress?.({ step, steps }),
      file: (path, bytes) => files.set(path, bytes.slice()),
    });
    const response = JSON.parse(text) as Omit<Response, "written"> & { written: string[] };
    const written = [...files].filter(([path]) => response.written.includes(path));
    return { ...response, written: Object.fromEntries(written) };
  };
}
