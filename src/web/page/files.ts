// Files in from the user's disk, and out to it.
import { strToU8, unzipSync, zipSync } from "fflate";
import type { Files } from "../engine/protocol";

/** The engine's own limit for one file. */
const mostBytes = 64 * 2 ** 20;

export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** A file's name from a title. */
export const nameFrom = (title: string) =>
  title
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.slice(0, 8)
    .join("-") ?? "gradstep";

export function download(name: string, content: string | Uint8Array) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content as BlobPart]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function downloadZip(name: string, files: Record<string, string | Uint8Array>) {
  const entries = Object.entries(files).map(
    ([path, file]) => [path, typeof file === "string" ? strToU8(file) : file] as const,
  );
  download(name, zipSync(Object.fromEntries(entries)));
}

function textOf(name: string, bytes: AllowSharedBufferSource) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${name} is not UTF-8 text; save it as JSON or as CSV UTF-8`);
  }
}

/** The texts of files, and of those JSON and CSV files that a zip file holds. May throw. */
export async function readFiles(chosen: Iterable<File>): Promise<Files> {
  const texts = new Map<string, string>();
  let size = 0;
  const count = (bytes: number) => {
    if ((size += bytes) > mostBytes) throw new Error("the files are larger than 64 MB");
    return true;
  };
  for (const file of [...chosen]) {
    count(file.size);
    if (!/\.zip$/i.test(file.name)) {
      texts.set(file.name, textOf(file.name, await file.arrayBuffer()));
      continue;
    }
    const inside = unzipSync(new Uint8Array(await file.arrayBuffer()), {
      filter: ({ name, originalSize }) =>
        /(^|\/)[^./][^/]*\.(json|csv|tsv)$/i.test(name) && count(originalSize),
    });
    for (const [path, bytes] of Object.entries(inside)) texts.set(path, textOf(path, bytes));
  }
  return Object.fromEntries(texts);
}
