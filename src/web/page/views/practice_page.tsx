// What an instructor's practice page shows in place of the whole application.
import { useState } from "preact/hooks";
import { Labelled, Select } from "../parts/controls";
import { titleOf, type Work } from "../work";
import { Practise } from "./practise";

export interface Practice {
  title: string;
  problems: Work[];
}

export function PracticePage({ title, problems }: Practice) {
  const [chosen, setChosen] = useState(0);
  const problem = problems[chosen];
  return (
    <main class="single">
      <h1>{title}</h1>
      {problems.length > 1 && (
        <Labelled label="Problem">
          <Select
            value={String(chosen)}
            choices={problems.map((each, i) => [String(i), `${i + 1}. ${titleOf(each)}`])}
            onChoose={(number) => setChosen(Number(number))}
          />
        </Labelled>
      )}
      {problem && <Practise key={chosen} problem={problem} />}
    </main>
  );
}
