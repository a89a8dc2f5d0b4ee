// The page's files: fetched from beside it, or read out of it where it is one file.
import { assetId, gunzip } from "./one_file";

export const isOneFile = document.getElementById(assetId("index.html")) !== null;

export async function asset(name: string): Promise<Response> {
  const embedded = document.getElementById(assetId(name));
  if (embedded?.getAttribute("type") === "module") return new Response(embedded.textContent);
  if (embedded) return gunzip(await fetch(`data:;base64,${embedded.textContent}`));
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} could not be loaded`);
  return response;
}

/** What a block of JSON in the page holds; nothing if there is no such block. */
export function embeddedJson(id: string): unknown {
  const text = document.getElementById(id)?.textContent;
  return text ? JSON.parse(text) : undefined;
}

/** Phones often have no font for mathematics. */
export async function loadMathFont() {
  const installed = 'local("Latin Modern Math"), local("STIX Two Math"), local("Cambria Math")';
  await new FontFace("installed", installed).load().catch(async () => {
    const bytes = await (await asset("math.otf")).arrayBuffer();
    document.fonts.add(new FontFace("Latin Modern Math", bytes));
  });
}
