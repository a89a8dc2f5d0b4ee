import { useEffect, useState } from "preact/hooks";
import { asset } from "../assets";
import { catalog } from "../catalog";
import { starters } from "../form/starters";
import { capitalized, Dialog, RemoveButton } from "../parts/controls";
import { earlier, example, open, titleOf, type Work } from "../work";

/** An example's name, with any word in the capitals that its summary gives it: "GRU". */
function headingOf(name: string, summary: string) {
  const spellings = summary.match(/\b[A-Z]{2}\w*/g) ?? [];
  const spelt = (word: string) => spellings.find((each) => each.toLowerCase() === word) ?? word;
  return capitalized(name.split("-").map(spelt).join(" "));
}

export function Gallery({ onClose, onStart }: { onClose: () => void; onStart: () => void }) {
  const [search, setSearch] = useState("");
  const isFound = (text: string) =>
    search.split(" ").every((word) => text.toLowerCase().includes(word.toLowerCase()));
  const choose = (problem: Work, isOwn = false) => {
    open(problem, isOwn);
    onClose();
  };
  const own = earlier.value.filter((each) => isFound(titleOf(each)));
  const examples = catalog.examples.filter(({ name, summary }) => isFound(`${name} ${summary}`));
  return (
    <Dialog title="Gallery" onClose={onClose}>
      <input
        type="search"
        aria-label="Search the problems"
        placeholder="Search: adam, convolution, softmax…"
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      {!search && (
        <>
          <h3>Start your own</h3>
          <div class="bar">
            {starters.map(({ title, text }) => (
              <button
                key={title}
                onClick={() => {
                  choose({ text, files: {} });
                  onStart();
                }}
              >
                {title}
              </button>
            ))}
          </div>
        </>
      )}
      {own.length > 0 && <h3>Your earlier problems</h3>}
      {own.map((each) => (
        <div key={each.text} class="row">
          <button class="quiet" onClick={() => choose(each, true)}>
            {titleOf(each)}
          </button>
          <RemoveButton
            what={titleOf(each)}
            onClick={() => (earlier.value = earlier.value.filter((other) => other !== each))}
          />
        </div>
      ))}
      <h3>Worked examples</h3>
      <div class="cards">
        {examples.map(({ name, summary }) => (
          <button key={name} onClick={() => choose(example(name))}>
            <b>{headingOf(name, summary)}</b> <small>{summary}</small>
          </button>
        ))}
      </div>
      {examples.length === 0 && <p>None has those words.</p>}
    </Dialog>
  );
}

export function Link({ address, onClose }: { address: string; onClose: () => void }) {
  const [status, setStatus] = useState("");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(address);
      setStatus("Copied.");
    } catch {
      setStatus("Select the link and copy it.");
    }
  };
  return (
    <Dialog title="Share this problem" onClose={onClose}>
      <p>The link itself holds the whole problem, so nothing is uploaded.</p>
      <input
        readOnly
        aria-label="Link"
        value={address}
        onFocus={(event) => event.currentTarget.select()}
      />
      <div class="bar">
        <button class="primary" onClick={() => void copy()}>
          Copy the link
        </button>
        <span role="status">{status}</span>
      </div>
    </Dialog>
  );
}

export function About({ onClose }: { onClose: () => void }) {
  const [licences, setLicences] = useState("");
  useEffect(
    () => void asset("licences.txt").then(async (file) => setLicences(await file.text())),
    [],
  );
  return (
    <Dialog title="About gradstep" onClose={onClose}>
      <p>
        gradstep solves gradient-descent and neural-network problems step by step, in your course’s
        convention. Every digit is proved, unless a note in the solution says otherwise.
      </p>
      <p>
        It all runs in this browser. There is no account and no tracker, nothing that you type
        leaves this device, and after one visit it works offline.
      </p>
      <details>
        <summary>Licences</summary>
        <pre tabIndex={0}>{licences}</pre>
      </details>
    </Dialog>
  );
}
