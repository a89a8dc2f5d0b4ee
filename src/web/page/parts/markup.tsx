// Shows HTML that the engine wrote. The engine escapes users' text; nothing else comes here.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Engine } from "../engine";

const largestShown = 1_500_000;
const pauseMilliseconds = 300;
const sectionsInSight = 3;
const typesetter = new Engine();

export const Inline = ({ html }: { html: string }) => (
  <span dangerouslySetInnerHTML={{ __html: html }} />
);

/** Whatever has to scroll sideways must be within reach of the keyboard. */
function letScrollersTakeFocus(root: Element | null) {
  const boxes = root?.querySelectorAll<HTMLElement>(
    "p, .line, .facts, .table, .calculation, figure > div",
  );
  for (const box of [...(boxes ?? [])].filter((each) => each.scrollWidth > each.clientWidth)) {
    box.tabIndex = 0;
  }
}

/** Replaces just the lines that differ, which spares the others a new layout. */
function redraw(box: Element, html: string) {
  const drawn = document.createElement("div");
  drawn.innerHTML = html;
  const [old, next] = [box.firstElementChild, drawn.firstElementChild];
  const [oldLines, lines] = [[...(old?.children ?? [])], [...(next?.children ?? [])]];
  const isAlike =
    old?.tagName === "SECTION" &&
    old.className === next?.className &&
    oldLines.length === lines.length;
  if (!isAlike) {
    box.replaceChildren(...drawn.childNodes);
    return;
  }
  lines.forEach((line, i) => {
    if (!line.isEqualNode(oldLines[i] ?? null)) oldLines[i]?.replaceWith(line);
  });
}

/** One that is out of sight waits for a pause in the typing, or until it is scrolled to or printed. */
function Section({ html, startsHidden }: { html: string; startsHidden: boolean }) {
  const box = useRef<HTMLDivElement>(null);
  const isHidden = useRef(startsHidden);
  const catchUp = useRef<() => void>(undefined);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      isHidden.current = !entries.at(-1)?.isIntersecting;
      if (!isHidden.current) catchUp.current?.();
    });
    if (box.current) observer.observe(box.current);
    const beforePrint = () => catchUp.current?.();
    addEventListener("beforeprint", beforePrint);
    return () => {
      observer.disconnect();
      removeEventListener("beforeprint", beforePrint);
    };
  }, []);
  useLayoutEffect(() => {
    catchUp.current = () => {
      catchUp.current = undefined;
      if (box.current) redraw(box.current, html);
    };
    if (!isHidden.current) catchUp.current();
    const timer = setTimeout(() => catchUp.current?.(), pauseMilliseconds);
    return () => clearTimeout(timer);
  }, [html]);
  return <div ref={box} />;
}

/** A document, section by section, so that an edit redraws only the sections that it changes. */
export function Markup({ html, isStale = false }: { html: string; isStale?: boolean }) {
  const root = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const timer = setTimeout(() => letScrollersTakeFocus(root.current), 2 * pauseMilliseconds);
    return () => clearTimeout(timer);
  }, [html]);
  if (html.length > largestShown) {
    return <p class="note">This is too long to show here. Ask for less, or download it.</p>;
  }
  return (
    <div ref={root} class={isStale ? "markup stale" : "markup"}>
      {html
        .replace(/<\/?article>/g, "")
        .split(/(?=<section)/)
        .filter((section) => section.trim())
        .map((section, i) => (
          <Section key={i} html={section} startsHidden={i >= sectionsInSight} />
        ))}
    </div>
  );
}

/** A formula as it is typed. The last whole one stays while it is cut short. */
export function Typeset({ formula }: { formula: string }) {
  const [html, setHtml] = useState("");
  useEffect(() => {
    const controller = new AbortController();
    const request = { command: "typeset", formula: [formula] };
    void typesetter.run({ request, signal: controller.signal }).then((response) => {
      if (!response?.output) return;
      const [set] = (JSON.parse(response.output) as { html: (string | null)[] }).html;
      if (set || !formula.trim()) setHtml(set && set.length < largestShown / 10 ? set : "");
    });
    return () => controller.abort();
  }, [formula]);
  return <div class="typeset" dangerouslySetInnerHTML={{ __html: html }} />;
}
