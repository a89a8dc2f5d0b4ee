// Writes build/web: the static files for any host, and gradstep.html, which is all of them in one.
import { build, transform, type BuildOptions } from "esbuild";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { solveForPage, type Files } from "../engine/protocol";
import { jsonBlock, oneFile } from "../page/one_file";
import { glue, inProject, loadEngine, site, wasm } from "./engine";

const source = (path: string) => inProject("src/web", path);
/** The folders of the npm packages that the page holds. */
const packages = new Set<string>();

async function bundle(entry: string, options: BuildOptions = {}) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: inProject(),
    entryPoints: [source(entry)],
    bundle: true,
    minify: true,
    target: "es2022",
    mainFields: ["module", "main"],
    legalComments: "none",
    ...options,
    write: false,
    metafile: true,
  });
  for (const input of Object.keys(metafile.inputs)) {
    const folder = /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0];
    if (folder) packages.add(inProject(folder));
  }
  return outputFiles.map(({ text }) => text).join("");
}

/** The engine is asked once, here, so that a first visit need not wait for it to start. */
async function askEngine() {
  const run = await loadEngine();
  const json = (command: string) => JSON.parse(run({ command }).output) as object;
  const page = run({ command: "list", topic: "losses", format: "html" }).output;
  const style = /<style>([^]*?)<\/style>/.exec(page)?.[1];
  if (!style) throw new Error("the engine's HTML has no style sheet");
  const catalog = json("catalog") as { files: Files };
  const name = "backpropagation";
  const solution = run({ ...solveForPage, input: `${name}.json`, files: catalog.files });
  return { catalog: { ...catalog, schema: json("schema"), opening: { name, solution } }, style };
}

/** Debian's Latin Modern Math, cut down to Latin, Greek, their italics, and the signs. */
function mathFont() {
  const font = "/usr/share/texmf/fonts/opentype/public/lm-math/latinmodern-math.otf";
  const characters =
    "20-17f,2c6-36f,391-3f5,2010-22ff,2308-230b,27e8-27e9,1d434-1d467,1d6a4-1d6a5,1d6e2-1d71b";
  const subset = inProject("build-web/math.otf");
  execFileSync("hb-subset", [
    font,
    `--unicodes=${characters}`,
    "--layout-features=*",
    "--no-hinting",
    "-o",
    subset,
  ]);
  return readFileSync(subset);
}

function licences() {
  const ours = ["LICENSE", "docs/licences.md"].map((file) => readFileSync(inProject(file), "utf8"));
  const theirs = [...packages].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map(
        (file) =>
          `${folder.split("node_modules/").at(-1) ?? ""}\n\n${readFileSync(join(folder, file), "utf8")}`,
      ),
  );
  return [...ours, ...theirs].join("\n\n----------\n\n");
}

const app = await bundle("page/main.tsx", { format: "esm" });
const worker = await bundle("engine/worker.ts", {
  alias: { "gradstep-engine": glue },
  define: { "import.meta.url": '""' },
});
const { catalog, style } = await askEngine();
const sheets = ["controls", "layout", "media"].map((name) => source(`page/style/${name}.css`));
const css = style + sheets.map((sheet) => readFileSync(sheet, "utf8")).join("");
const slots: Record<string, string> = {
  // Lets the script run where it stands inside the one file, and no other script.
  hash: `sha256-${createHash("sha256").update(app).digest("base64")}`,
  style: (await transform(css, { loader: "css", minify: true })).code,
  catalog: jsonBlock("catalog", catalog),
};
const template = readFileSync(source("page/index.html"), "utf8");
const files = new Map<string, string | Buffer>([
  ["index.html", template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => slots[name] ?? "")],
  ["app.js", app],
  ["worker.js", worker],
  ["engine.wasm", readFileSync(wasm)],
  ["math.otf", mathFont()],
  ["licences.txt", licences()],
]);

const hash = createHash("sha256");
for (const content of files.values()) hash.update(content);
const kept = { files: ["./", ...files.keys()], hash: hash.digest("hex") };
files.set(
  "offline.js",
  await bundle("page/offline.ts", { define: { BUILD: JSON.stringify(kept) } }),
);
const read = (name: string) => Promise.resolve(new Response(files.get(name) as BodyInit));
files.set("gradstep.html", await oneFile(read));

rmSync(site, { recursive: true, force: true });
mkdirSync(site, { recursive: true });
for (const [name, content] of files) writeFileSync(join(site, name), content);
console.error(`the page is in ${site}; gradstep.html there works from disk`);
