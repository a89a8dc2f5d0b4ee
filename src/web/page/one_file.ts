// Packs the page into one HTML file. The build does so, and so does the page, for a practice page.

const scriptTag = '<script type="module" src="app.js"></script>';
export const packedAssets = ["index.html", "worker.js", "engine.wasm", "math.otf", "licences.txt"];

export const assetId = (name: string) => `asset:${name}`;

export const gzip = (plain: Response) =>
  new Response(plain.body?.pipeThrough(new CompressionStream("gzip")));

export const gunzip = (packed: Response) =>
  new Response(packed.body?.pipeThrough(new DecompressionStream("gzip")));

export async function toBase64(response: Response) {
  const bytes = new Uint8Array(await response.arrayBuffer());
  const piece = 8192;
  let text = "";
  for (let at = 0; at < bytes.length; at += piece) {
    text += String.fromCharCode(...bytes.subarray(at, at + piece));
  }
  return btoa(text);
}

/** Escapes just what could end the element, or keep it from ending. */
export function jsonBlock(id: string, value: unknown) {
  const json = JSON.stringify(value).replace(/<(?=\/?script|!--)/gi, "\\u003c");
  return `<script type="application/json" id="${id}">${json}</script>`;
}

export async function oneFile(read: (name: string) => Promise<Response>, more = "") {
  let blocks = more;
  for (const name of packedAssets) {
    const packed = await toBase64(gzip(await read(name)));
    blocks += `<script type="application/gzip" id="${assetId(name)}">${packed}</script>`;
  }
  const script = await (await read("app.js")).text();
  blocks += `<script type="module" id="${assetId("app.js")}">${script}</script>`;
  const page = await (await read("index.html")).text();
  return page.replace(/<link rel="preload"[^>]*>/g, "").replace(scriptTag, () => blocks);
}
