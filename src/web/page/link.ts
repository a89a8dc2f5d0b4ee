// A whole problem in a link. It stands after the #, which a browser sends to no server.
import { gunzip, gzip, toBase64 } from "./one_file";
import { asWork, type Work } from "./work";

const prefix = "#problem=";
const mostBytes = 4_000_000;
const longestLink = 1_000_000;

export const holdsProblem = (hash: string) => hash.startsWith(prefix);

/** Nothing for a problem that is too large for a link. */
export async function linkTo(work: Work) {
  const json = new Blob([JSON.stringify(work)]);
  if (json.size > mostBytes) return undefined;
  const packed = await toBase64(gzip(new Response(json)));
  const safe = packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return safe.length > longestLink ? undefined : new URL(prefix + safe, location.href).href;
}

/** Nothing for a link that is cut short, or that unpacks to more than any link of ours. */
export async function workInLink(hash: string) {
  try {
    const packed = atob(hash.slice(prefix.length).replaceAll("-", "+").replaceAll("_", "/"));
    let size = 0;
    const limit = new TransformStream<Uint8Array, Uint8Array>({
      transform(piece, out) {
        if ((size += piece.length) > mostBytes) throw new RangeError("the link holds too much");
        out.enqueue(piece);
      },
    });
    // In small pieces, since each piece is unpacked whole before the limit sees any of it.
    const pieceSize = 1024;
    let at = 0;
    const pieces = new ReadableStream<Uint8Array>({
      pull(out) {
        const piece = packed.slice(at, (at += pieceSize));
        if (piece) out.enqueue(Uint8Array.from(piece, (byte) => byte.charCodeAt(0)));
        else out.close();
      },
    });
    return asWork(await new Response(gunzip(new Response(pieces)).body?.pipeThrough(limit)).json());
  } catch {
    return undefined;
  }
}
