// Shows HTML that the engine wrote. The engine escapes users' text; nothing else comes here.
import { useEffect, useRef, useState } from "preact/hooks";
import { Engine } from "../engine";

const largestShown = 1_500_000;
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

/** A document, section by section, so that an edit redraws only the sections that it changes. */
export function Markup({ html, isStale = false }: { html: string; isStale?: boolean }) {
  const root = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const timer = setTimeout(() => letScrollersTakeFocus(root.current), 600);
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
        .map((section, i) => (
          <div key={i} dangerouslySetInnerHTML={{ __html: section }} />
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
