// The engine's thread. Its first message is the compiled code, and each later one a request.
import create from "gradstep-engine";
import { startEngine, type Run } from "./module";
import type { FromWorker, Request } from "./protocol";

const millisecondsBetweenReports = 100;
const send = (message: FromWorker) => postMessage(message);

async function answer(engine: Promise<Run>, request: Request) {
  try {
    const start = performance.now();
    const run = await engine;
    let reported = start;
    const response = run(request, (progress) => {
      if (performance.now() - reported < millisecondsBetweenReports) return;
      reported = performance.now();
      send({ progress });
    });
    send({ response, milliseconds: performance.now() - start });
  } catch (failure) {
    send({ crash: String(failure) });
  }
}

onmessage = (first: MessageEvent<WebAssembly.Module>) => {
  const engine = startEngine(create, first.data);
  onmessage = (event: MessageEvent<Request>) => void answer(engine, event.data);
};
