// What the page's tests and its benchmark share: a server on loopback, and the system's Chromium.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { chromium, type BrowserContextOptions, type Page } from "playwright-core";
import { serve } from "../../src/web/tools/server";

export const desktop: BrowserContextOptions = { viewport: { width: 1280, height: 800 } };
export const phone: BrowserContextOptions = {
  viewport: { width: 360, height: 740 },
  isMobile: true,
  hasTouch: true,
};

export async function startBrowser() {
  const find = "command -v chromium || command -v chromium-browser";
  const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", find], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
  const server = await serve(0);

  /** A page with empty storage. `complaints` gathers its errors, and any request to elsewhere. */
  async function newPage(options: BrowserContextOptions = desktop) {
    const context = await browser.newContext({ serviceWorkers: "block", ...options });
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    const complaints: string[] = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(server.address) && !/^(blob|data|file):/.test(url)) complaints.push(url);
    });
    return { page, complaints };
  }

  const stop = () => Promise.all([browser.close(), server.stop()]);
  return { address: server.address, newPage, stop };
}

export const press = (page: Page, name: string) =>
  page.getByRole("button", { name, exact: true }).click();

export const openTab = (page: Page, name: string) =>
  page.getByRole("tab", { name, exact: true }).click();

export const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });

/** Waits until the current solution's answers hold each of these texts. */
export async function answersHold(page: Page, ...texts: string[]) {
  let answers = page.locator(".markup:not(.stale) .answers");
  for (const hasText of texts) answers = answers.filter({ hasText });
  await answers.first().waitFor({ state: "attached" });
}

export async function chooseFiles(
  page: Page,
  button: string,
  files: Record<string, string | Buffer>,
) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, button)]);
  await chooser.setFiles(
    Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: "application/octet-stream",
      buffer: Buffer.from(content),
    })),
  );
}

export const openProblem = (page: Page, problem: object) =>
  chooseFiles(page, "Open", { "q.json": JSON.stringify(problem) });

export async function downloaded(page: Page, button: string) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return readFileSync(await download.path());
}
