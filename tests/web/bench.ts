// The page's size, and its speed on a processor four times slower than this one.
//
// Chromium slows only a page's own thread. The engine's worker runs at full speed, so the time
// that it takes is counted four times.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { site } from "../../src/web/tools/engine";
import { field, startBrowser } from "./support";

const slowdown = 4;
const [loads, keystrokes] = [7, 30];

interface Sample {
  /** From the start of loading or the key's press to the frame with the new solution. */
  total: number;
  inWorker: number;
}

/** Runs in the page, and adds a sample to `samples` for each solution that is drawn. */
const probe = `
  window.samples = [];
  let start = 0, inWorker = 0;
  addEventListener("keydown", (event) => { start = event.timeStamp; }, true);
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    post.call(this, message);
    if (message.command !== "solve") return;
    const worker = this;
    worker.addEventListener("message", function record({ data }) {
      if (!data.response) return;
      worker.removeEventListener("message", record);
      inWorker = data.milliseconds;
      requestAnimationFrame(() => setTimeout(() => {
        if (!document.querySelector(".markup:not(.stale) .answers")) throw new Error("not solved");
        samples.push({ total: performance.now() - start, inWorker });
      }));
    });
  };`;

const median = (samples: Sample[]) =>
  samples.map(({ total, inWorker }) => total + (slowdown - 1) * inWorker).sort((a, b) => a - b)[
    samples.length >> 1
  ] ?? NaN;

const { address, newPage, stop } = await startBrowser();

async function slowPage() {
  const { page } = await newPage();
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setCPUThrottlingRate", { rate: slowdown });
  await page.addInitScript(probe);
  await page.goto(address);
  const sampleCount = async (count: number) => {
    while ((await page.evaluate<number>("samples.length")) < count) await page.waitForTimeout(200);
    return page.evaluate<Sample[]>("samples");
  };
  return { page, sampleCount };
}

const firsts: Sample[] = [];
for (let i = 0; i < loads; i++) {
  const { page, sampleCount } = await slowPage();
  firsts.push(...(await sampleCount(1)));
  await page.context().close();
}

const { page, sampleCount } = await slowPage();
await sampleCount(1);
await field(page, "x, entry 2").focus();
await page.keyboard.press("End");
for (let i = 1; i <= keystrokes; i++) {
  await page.keyboard.press(i % 2 ? String((i % 9) + 1) : "Backspace");
  await sampleCount(i + 1);
}
const later = (await sampleCount(0)).slice(1);
await stop();

const bytes = readdirSync(site)
  .filter((name) => name !== "gradstep.html")
  .reduce((sum, name) => sum + gzipSync(readFileSync(join(site, name))).length, 0);

console.log(`
| the web page, processor slowed ${slowdown} times | measured | goal |
|-|-|-|
| first solution after loading, median of ${loads} | ${median(firsts).toFixed(0)} ms | 1000 ms |
| new solution after a keystroke, median of ${keystrokes} | ${median(later).toFixed(0)} ms | 50 ms |
| all its files, gzipped | ${(bytes / 1e6).toFixed(2)} MB | 2 MB |`);
