// Every screen under axe, and the keyboard alone.
import axe from "axe-core";
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { answersHold, desktop, openTab, phone, press, startBrowser } from "./support";

const { address, newPage, stop } = await startBrowser();
after(stop);

const devices = {
  "desktop, light": { ...desktop, colorScheme: "light" },
  "phone, dark": { ...phone, colorScheme: "dark" },
} as const;

for (const [name, device] of Object.entries(devices)) {
  test(`${name}: axe finds nothing serious`, async () => {
    const { page } = await newPage(device);
    const faults: string[] = [];
    const examine = async (screen: string, sign: string) => {
      await page.locator(sign).first().waitFor({ state: "attached" });
      await page.waitForTimeout(700); // What scrolls is made focusable once the typing pauses.
      const { violations } = await page.evaluate<axe.AxeResults>(
        "axe.run({resultTypes: ['violations']})",
      );
      for (const { id, impact, nodes } of violations) {
        if (impact !== "serious" && impact !== "critical") continue;
        faults.push(`${screen}: ${id} at ${nodes[0]?.html.slice(0, 120) ?? ""}`);
      }
    };
    await page.goto(address);
    await page.evaluate(axe.source);
    await examine("solution", ".answers");
    await press(page, "Gallery");
    await examine("gallery", "dialog[open]");
    await page.getByRole("button", { name: "Nesterov neuron" }).click();
    for (const [tab, sign] of Object.entries({
      Check: "input.answer",
      Practise: ".prompt input",
      Compare: "[role=tabpanel][tabindex] .markup table",
      Letters: ".answers",
    })) {
      await openTab(page, tab);
      await examine(tab, sign);
    }
    if (name.startsWith("phone")) await openTab(page, "Problem");
    await press(page, "Size of w");
    await page.getByLabel("Learning rate").fill("(");
    await examine("form", ".fault");
    await openTab(page, "JSON");
    await examine("JSON", ".cm-editor");
    await page.getByRole("link", { name: "For instructors" }).click();
    await examine("instructors", ".single");
    assert.deepEqual(faults, []);
  });
}

test("the keyboard alone opens an example, changes the view and leaves the editor", async () => {
  const { page } = await newPage();
  const keys = async (...names: string[]) => {
    for (const name of names) await page.keyboard.press(name);
  };
  const focused = () => page.evaluate(() => document.activeElement?.textContent);
  await page.goto(address);
  await answersHold(page, "0.5570");
  await keys("Tab", "Tab", "Enter");
  await page.getByRole("searchbox").waitFor();
  await keys("Tab");
  await page.keyboard.type("descent on a formula");
  await keys("Tab", "Enter");
  await answersHold(page, "1.464");
  assert.equal(await focused(), "Gallery");
  await page.getByRole("tab", { name: "Form" }).focus();
  await keys("ArrowRight");
  await page.locator(".cm-content").focus();
  await keys("Tab", "ArrowRight");
  assert.equal(await focused(), "Check");
});
