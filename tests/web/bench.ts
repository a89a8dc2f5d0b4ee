// The page's size, and its speed on a processor four times slower than this one.
//
// Chromium slows only a page's own thread. The engine's worker runs at full speed, so its answer
// counts as arriving no sooner than four times its own time after the request.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { site } from "../../src/web/tools/engine";
import { field, startBrowser } from "./support";

const slowdown = 4;
const [loads, keystrokes] = [7, 30];

/** Runs in the page. `samples` has the time from the start of loading, or from a key's press, to
 *  the frame with each solution from the engine, and `opened` that to the first frame with any. */
const probe = `
  window.samples = [];
  let start = 0;
  const isSolved = () => document.querySelector(".markup:not(.stale) .answers");
  const afterFrame = (record) => requestAnimationFrame(() => setTimeout(record));
  const watcher = new MutationObserver(() => {
    if (!isSolved()) return;
    watcher.disconnect();
    afterFrame(() => { window.opened = performance.now(); });
  });
  watcher.observe(document, { childList: true, subtree: true });
  addEventListener("keydown", (event) => { start = event.timeStamp; }, true);
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    post.call(this, message);
    if (message.command !== "solve") return;
    const [worker, posted] = [this, performance.now()];
    worker.addEventListener("message", function record({ data }) {
      if (!data.response) return;
      worker.removeEventListener("message", record);
      const early = Math.max(0, posted + ${slowdown} * data.milliseconds - performance.now());
      afterFrame(() => {
        if (!isSolved()) throw new Error("not solved");
        samples.push(performance.now() - start + early);
      });
    });
  };`;

const median = (samples: number[]) =>
  (samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? NaN).toFixed(0);

const { address, newPage, stop } = await startBrowser();

async function slowPage() {
  const { page } = await newPage();
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setCPUThrottlingRate", { rate: slowdown });
  await page.addInitScript(probe);
  await page.goto(address);
  const sampleCount = async (count: number) => {
    while ((await page.evaluate<number>("samples.length")) < count) await page.waitForTimeout(200);
    return page.evaluate<number[]>("samples");
  };
  return { page, sampleCount };
}

const [openings, firsts]: [number[], number[]] = [[], []];
for (let i = 0; i < loads; i++) {
  const { page, sampleCount } = await slowPage();
  firsts.push(...(await sampleCount(1)));
  openings.push(await page.evaluate<number>("opened"));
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
| first solution after loading, median of ${loads} | ${median(openings)} ms | 1000 ms |
| the engine's own first solution | ${median(firsts)} ms | |
| new solution after a keystroke, median of ${keystrokes} | ${median(later)} ms | 50 ms |
| all its files, gzipped | ${(bytes / 1e6).toFixed(2)} MB | 2 MB |`);
