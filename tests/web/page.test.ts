// The page in Chromium, used as a student or an instructor would. One step on (w − 3)² at the rate
// 0.1 takes w to 0.8w + 0.6.
import { strFromU8, unzipSync } from "fflate";
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import type { BrowserContextOptions, Page } from "playwright-core";
import { site } from "../../src/web/tools/engine";
import {
  answersHold,
  chooseFiles,
  desktop,
  downloaded,
  field,
  openProblem,
  openTab,
  phone,
  press,
  startBrowser,
} from "./support";

const { address, newPage, stop } = await startBrowser();
after(stop);

const descent = { name: "gd", learning_rate: 0.1 };
const parabola = {
  title: "Parabola",
  loss: "(w - 3)^2",
  parameters: { w: 1.3 },
  optimizer: descent,
};

const linkWith = (content: string) =>
  `${address}#problem=${gzipSync(content).toString("base64url")}`;
const linkTo = (problem: object) => linkWith(JSON.stringify({ text: JSON.stringify(problem) }));

/** A test that starts at an address, and fails on any error in the console or outside request. */
function onPage(
  name: string,
  start: string,
  steps: (page: Page) => Promise<void>,
  device: BrowserContextOptions = desktop,
) {
  test(name, async () => {
    const { page, complaints } = await newPage(device);
    await page.goto(start);
    await steps(page);
    await page.context().close();
    assert.deepEqual(complaints, []);
  });
}

const shows = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();

const paste = (page: Page, label: string, text: string) =>
  field(page, label).evaluate((input, copied) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", copied);
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
  }, text);

for (const [width, device] of Object.entries({ desktop, phone })) {
  const toForm = (page: Page) => (device === phone ? openTab(page, "Problem") : Promise.resolve());

  // z = 1 + 2 − 3 + 0.5, so the gradient of (z − 2)²/2 is −1.5x.
  onPage(
    `${width}: homework goes into the form, and is there after a reload`,
    address,
    async (page) => {
      await answersHold(page, "0.5570");
      await press(page, "Gallery");
      await press(page, "One neuron");
      await field(page, "Activation").selectOption("identity");
      await press(page, "More inputs");
      await field(page, "x, entry 3").fill("3");
      await paste(page, "w, entry 1", "1\t1\t-1");
      await field(page, "b").fill("1/2");
      await field(page, "y").fill("2");
      await openTab(page, "Solution");
      await answersHold(page, "1.15", "1.3", "−0.55", "0.65");
      await page.reload();
      await answersHold(page, "1.15");
      await toForm(page);
      assert.equal(await field(page, "b").inputValue(), "1/2");
      assert.ok(await page.evaluate(() => document.body.scrollWidth <= innerWidth));
    },
    device,
  );

  onPage(
    `${width}: a slip is found, and the tutor leads to the end`,
    linkTo(parabola),
    async (page) => {
      await openTab(page, "Check");
      await page.getByRole("tabpanel", { name: "Check" }).getByRole("textbox").fill("0.96");
      await press(page, "Check my answers");
      await shows(page, "mistake: wrong-direction");
      await openTab(page, "Practise");
      await press(page, "Hint");
      await shows(page, "Hint 1 of");
      const answer = page.locator(".prompt input");
      await answer.fill("-3.4");
      await answer.press("Enter");
      await shows(page, "2 of 2.");
      await page.reload();
      await shows(page, "2 of 2.");
      await answer.fill("1.64");
      await answer.press("Enter");
      await shows(page, "You got 2 of 2 right, 1 of them without help");
      await page.getByRole("button", { name: "Fresh numbers" }).last().click();
      await shows(page, "1 of 2.");
      assert.doesNotMatch(
        await page.getByRole("tabpanel", { name: "Practise" }).innerText(),
        /1\.3/,
      );
    },
    device,
  );
}

onPage(
  "the form and the JSON stay in step, and the last good solution stays",
  linkTo(parabola),
  async (page) => {
    await answersHold(page, "1.64");
    await field(page, "Formula to minimise").fill("(w - 3)^2/2");
    await page.locator(".typeset mfrac").waitFor();
    await answersHold(page, "1.47");
    await field(page, "Formula to minimise").fill("(v - 3)^2/2");
    await page.locator('[aria-label="Formula to minimise"][aria-invalid]').waitFor();
    assert.match((await page.locator(".stale .glance").textContent()) ?? "", /1\.47/);

    await openTab(page, "JSON");
    assert.equal(await page.locator(".cm-lintRange-error").innerText(), "v");
    await field(page, "The problem as JSON").fill(JSON.stringify(parabola).slice(0, -1) + ", ");
    await page.keyboard.type('"ste');
    await page.getByRole("option", { name: "steps", exact: true }).click();
    await page.keyboard.type('": 2}');
    await answersHold(page, "1.912");
    await openTab(page, "Form");
    assert.equal(await field(page, "Steps").inputValue(), "2");
  },
);

onPage(
  "layers are added, resized and removed, and the problem stays whole",
  address,
  async (page) => {
    await press(page, "+ Add layer");
    await press(page, "More units in layer 2");
    await field(page, "W3, entry 2").fill("0");
    // The new layer's weights are 0, so the output is σ(0) and the loss (1/2 − 1)²/2.
    await answersHold(page, "0.125");
    await press(page, "Remove layer 3");
    await press(page, "Fewer units in layer 2");
    await answersHold(page, "0.5570");
  },
);

onPage(
  "an optimizer and its convention are chosen, compared, and derived",
  linkTo({ ...parabola, steps: 2 }),
  async (page) => {
    await field(page, "Optimizer").selectOption("adam");
    await page.getByLabel("Beta1").fill("0.5");
    await field(page, "Optimizer").selectOption("momentum");
    await answersHold(page, "2.218"); // 1.64 + 0.1 (0.9 × 3.4 + 2.72)
    await page.getByRole("combobox", { name: "Convention" }).selectOption("average");
    await answersHold(page, "1.3979"); // 1.334 + 0.1 (0.9 × 0.34 + 0.1 × 3.332)
    await openTab(page, "Compare");
    await page.locator(".markup", { hasText: "2.218" }).filter({ hasText: "1.3979" }).waitFor();
    await openTab(page, "Letters");
    await page.getByLabel("Another formula").check();
    await page.getByLabel("Differentiate").fill("sin(w)");
    await page.getByLabel("Its vectors").fill("");
    await answersHold(page, "cos");
  },
);

onPage(
  "a long run shows progress and stops, and the page goes on",
  linkTo({ ...parabola, loss: "sin(w) + w^2", steps: 1e9 }),
  async (page) => {
    await page.getByLabel("Steps done").waitFor();
    await press(page, "Stop");
    await shows(page, "Stopped.");
    await openProblem(page, parabola);
    await answersHold(page, "1.64");
  },
);

// From w = b = 0, the gradients of the mean of (wx + b − y)²/2 are −mean(xy) and −mean(y).
onPage(
  "a CSV file becomes the samples, and travels in a link and a saved file",
  address,
  async (page) => {
    await openProblem(page, {
      neuron: "identity",
      loss: "half_squared_error",
      given: { x: 1, y: 1 },
      parameters: { w: 0, b: 0 },
      optimizer: descent,
    });
    await answersHold(page, "0.1");
    await chooseFiles(page, "Open a CSV file", { "marks.csv": "hours;mark\n1;2,5\n3;5\n" });
    await answersHold(page, "0.875", "0.375");
    const saved = await downloaded(page, "Save");
    await press(page, "Share");
    const link = await field(page, "Link").inputValue();
    await press(page, "Close");
    for (const reopen of [
      () => page.goto(link),
      () => chooseFiles(page, "Open", { "q.zip": saved }),
    ]) {
      await openProblem(page, parabola);
      await answersHold(page, "1.64");
      await reopen();
      await answersHold(page, "0.875");
    }
    await press(page, "Gallery");
    await press(page, "Parabola");
    await answersHold(page, "1.64");
  },
);

onPage("a solution downloads in each format, and prints alone", linkTo(parabola), async (page) => {
  const starts = { LaTeX: /\\documentclass/, Markdown: /^# Parabola/, HTML: /^<!DOCTYPE/ };
  for (const [format, start] of Object.entries(starts)) {
    await page.getByText("Download").click();
    const text = (await downloaded(page, format)).toString();
    assert.match(text, start);
    assert.match(text, /1\.64/);
  }
  await answersHold(page, "1.64");
  await page.emulateMedia({ media: "print" });
  assert.match(await page.locator("#app").innerText(), /^Parabola/);
});

onPage("every example of the gallery opens in the form, and is solved", address, async (page) => {
  const cards = page.locator(".cards button");
  await press(page, "Gallery");
  await cards.first().waitFor();
  const count = await cards.count();
  assert.ok(count >= 29);
  for (let i = 0; i < count; i++) {
    await cards.nth(i).dispatchEvent("click");
    await answersHold(page);
    assert.equal(await page.locator(".form").count(), 1);
    await page.locator("header button", { hasText: "Gallery" }).dispatchEvent("click");
  }
});

const markup = '<img src=x onerror="document.title=1"></script>';

onPage(
  "a stranger's text stays text, and no link hangs the page",
  linkTo({ ...parabola, title: markup, note: markup, symbols: { w: markup } }),
  async (page) => {
    await answersHold(page, "1.64");
    assert.equal(await page.locator(".markup h1").innerText(), markup);
    await openProblem(page, { ...parabola, [markup]: 1 });
    await page.locator(".fault").waitFor();
    assert.equal(await page.locator("img").count(), 0);

    for (const link of [
      linkWith(" ".repeat(50e6)),
      linkWith("[]"),
      linkTo(parabola).slice(0, -9),
    ]) {
      await page.goto("about:blank");
      await page.goto(link);
      await shows(page, "This link holds no whole problem");
    }
    await page.goto(linkWith(JSON.stringify({ text: "[".repeat(100_000) })));
    await shows(page, "The JSON has a mistake");
    await page.goto(linkTo({ ...parabola, given: { big: Array<number>(100_000).fill(1) } }));
    await shows(page, "too large for the form");
  },
);

onPage(
  "after one visit it works offline",
  address,
  async (page) => {
    await answersHold(page, "0.5570");
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => undefined));
    await page.context().setOffline(true);
    await page.reload();
    await openProblem(page, parabola);
    await answersHold(page, "1.64");
  },
  { ...desktop, serviceWorkers: "allow" },
);

onPage(
  "from disk, an instructor makes an exam, marks it, and saves a practice page",
  pathToFileURL(join(site, "gradstep.html")).href,
  async (page) => {
    await openProblem(page, { ...parabola, title: markup, ask: ["w"], vary: { w: [1.3, 2.3] } });
    await answersHold(page, "1.64");
    await page.getByRole("link", { name: "For instructors" }).click();
    await page.getByRole("button", { name: "Add “" }).click();
    await field(page, "Versions").fill("2");
    const exam = await downloaded(page, "Download the exam");
    assert.match(strFromU8(unzipSync(exam)["exam/keys.html"] ?? new Uint8Array()), /2\.44/);

    await page.reload();
    await chooseFiles(page, "Open the exam", { "quiz.zip": exam });
    // One version starts from each w, so just one of these is right.
    await chooseFiles(page, "Open the responses", {
      "r.csv": "name,version,1a\ns1,1,1.64\ns2,2,1.64\n",
    });
    await press(page, "Mark");
    const marks = unzipSync(await downloaded(page, "Download the gradebook and feedback"));
    const [header = [], ...rows] = strFromU8(marks["marks/gradebook.csv"] ?? new Uint8Array())
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split(","));
    assert.deepEqual(rows.map((row) => row[header.indexOf("Quiz")]).sort(), ["0", "1"]);
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /s1/);

    const folder = mkdtempSync(join(tmpdir(), "gradstep-"));
    writeFileSync(join(folder, "practice.html"), await downloaded(page, "Save a practice page"));
    await page.goto(pathToFileURL(join(folder, "practice.html")).href);
    await page.locator(".prompt input").fill("-3.4");
    await press(page, "Check");
    await shows(page, "Right.");
    rmSync(folder, { recursive: true });
  },
);
