import { download, nameFrom } from "../files";
import { Checkbox, Select, TaskStatus, useTask } from "../parts/controls";
import { Markup } from "../parts/markup";
import { solutionOptions, solving } from "../solving";
import { requestOn, titleOf, work } from "../work";

const extensions: Record<string, string> = { latex: "tex", markdown: "md", html: "html" };

/** A copy of the answers stands under the title, where they can be seen to follow the typing. */
function withAnswersOnTop(html: string) {
  const [answers, ...ofOtherParts] = html.match(/<section class="answers">[^]*?<\/section>/g) ?? [];
  if (!answers || ofOtherParts.length > 0) return html;
  const copy = answers.replace('"answers"', '"answers glance"');
  return html.replace("<section", () => `${copy}<section`);
}

export function Solution() {
  const options = solutionOptions.value;
  const saving = useTask();
  const save = async (format: string) => {
    const request = requestOn(work.value, { command: "solve", format, ...options });
    const name = `${nameFrom(titleOf(work.value))}.${extensions[format] ?? ""}`;
    const response = await saving.start(request);
    if (response) download(name, response.output);
  };
  return (
    <>
      <div class="bar tools">
        <Select
          label="How much working"
          value={options.detail}
          choices={[
            ["brief", "Brief"],
            ["normal", "Usual detail"],
            ["full", "Every line"],
          ]}
          onChoose={(detail) => (solutionOptions.value = { ...options, detail })}
        />
        <Checkbox
          label="Fractions"
          checked={options.fractions}
          onToggle={(fractions) => (solutionOptions.value = { ...options, fractions })}
        />
        <details class="menu">
          <summary>Download</summary>
          <div
            onClick={({ currentTarget }) =>
              currentTarget.closest("details")?.toggleAttribute("open")
            }
          >
            <button onClick={() => print()}>Print or PDF</button>
            <button onClick={() => void save("html")}>HTML</button>
            <button onClick={() => void save("latex")}>LaTeX</button>
            <button onClick={() => void save("markdown")}>Markdown</button>
          </div>
        </details>
      </div>
      <TaskStatus task={saving} />
      <Markup
        html={withAnswersOnTop(solving.result.value?.output ?? "")}
        isStale={solving.isStale}
      />
    </>
  );
}
