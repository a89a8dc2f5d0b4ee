// Signals whose values outlive a reload, in this browser alone.
import { effect, signal } from "@preact/signals";

/** A short message for the user, which goes away by itself. */
export const notice = signal("");

export function stored<Kept>(name: string, initial: Kept) {
  const key = `gradstep:${name}`;
  const kept = signal(initial);
  let isFirst = true;
  try {
    kept.value = (JSON.parse(localStorage.getItem(key) ?? "null") as Kept | null) ?? initial;
  } catch {
    // The browser forbids storage, which shows below once there is something to keep.
  }
  effect(() => {
    const value = kept.value;
    try {
      if (!isFirst) localStorage.setItem(key, JSON.stringify(value));
    } catch {
      notice.value = "This browser cannot keep your work over a reload, so save it as a file.";
    }
    isFirst = false;
  });
  return kept;
}
