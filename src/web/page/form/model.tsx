// The model, in whichever of its kinds the problem has.
import { catalog, findNamed } from "../catalog";
import { keysAt, wordsAt } from "../json/schema";
import { isMembers, type Path } from "../json/value";
import { capitalized, inWords, Labelled, RemoveButton, Select, Stepper } from "../parts/controls";
import { Markup } from "../parts/markup";
import { notice } from "../storage";
import { get, open, remove, set } from "../work";
import { FormulaInput, Group, Input, Json, TextList } from "./fields";
import { OtherKeys } from "./keys";
import * as network from "./network";
import { starters } from "./starters";
import { ValueGrid } from "./values";

export const kindOfModel = () => starters.find(({ key }) => get(key) !== undefined)?.key ?? "loss";

function Activation({ path, label }: { path: Path; label: string }) {
  const value = get(...path);
  if (typeof value !== "string") return <Json path={path} label={label} />;
  const choices = catalog.activations.map((name) => [name, name] as const);
  return <Select label={label} value={value} choices={choices} onChoose={(to) => set(path, to)} />;
}

function Inputs() {
  const count = network.inputCount();
  return count === undefined || get("dataset") ? null : (
    <Stepper label="Inputs" what="inputs" count={count} onCount={network.setInputs} />
  );
}

function Layers() {
  const layers = network.activations();
  if (layers.length === 0) return <Json path={["layers"]} label="Layers" />;
  return (
    <div class="list">
      <Inputs />
      {layers.map((_, layer) => {
        const name = `layer ${network.layerNumber(layer)}`;
        const size = network.sizeOf(layer);
        return (
          <div key={layer} class="row">
            {size ? (
              <Stepper
                label={capitalized(name)}
                what={`units in ${name}`}
                count={size.units}
                onCount={(units) => network.setUnits(layer, units)}
              />
            ) : (
              capitalized(name)
            )}
            <Activation path={["layers", layer]} label={`Activation of ${name}`} />
            {layer > 0 && layer === layers.length - 1 && (
              <RemoveButton what={name} onClick={network.removeLastLayer} />
            )}
          </div>
        );
      })}
      <button class="quiet" onClick={network.addLayer}>
        + Add layer
      </button>
    </div>
  );
}

function ArchitectureLayer({ path, number }: { path: Path; number: number }) {
  const layer = get(...path);
  const kinds = catalog.layer_kinds;
  const sized = isMembers(layer) ? kinds.find((kind) => layer.has(kind)) : undefined;
  const words = new Set([...kinds, ...wordsAt(path)]);
  const choose = (kind: string) =>
    set(path, wordsAt(path).includes(kind) ? kind : new Map([[kind, "2"]]));
  const description = keysAt(path).find(([key]) => key === sized)?.[1].description;
  return (
    <div class="layer">
      <div class="row">
        {number}.
        <Select
          label={`Kind of layer ${number}`}
          value={sized ?? (typeof layer === "string" ? layer : "")}
          choices={[...words].map((word) => [word, inWords(word).toLowerCase()])}
          onChoose={choose}
        />
        {sized && <Input path={[...path, sized]} label={`Size of layer ${number}`} class="short" />}
        <RemoveButton what={`layer ${number}`} onClick={() => remove(...path)} />
      </div>
      {sized && (
        <div class="drawer">
          <small>{description}</small>
          <OtherKeys path={path} shown={kinds} />
        </div>
      )}
    </div>
  );
}

function Architecture() {
  const path = ["architecture", "layers"];
  const layers = get(...path);
  const count = Array.isArray(layers) ? layers.length : 0;
  return (
    <div class="list">
      <ValueGrid path={["architecture", "input"]} name="Input" before="Input" />
      {Array.from({ length: count }, (_, i) => (
        <ArchitectureLayer key={i} path={[...path, i]} number={i + 1} />
      ))}
      <button class="quiet" onClick={() => set([...path, count], catalog.activations[0] ?? "")}>
        + Add layer
      </button>
      <OtherKeys path={["architecture"]} shown={["input", "layers"]} />
    </div>
  );
}

export function Model() {
  const kind = kindOfModel();
  const start = (key: string) => {
    open({ text: starters.find((starter) => starter.key === key)?.text ?? "", files: {} });
    notice.value = "This is a new problem to type over. Undo brings back the last one.";
  };
  return (
    <Group title="Model">
      <Select
        label="Kind of model"
        value={kind}
        choices={starters.map(({ key, title }) => [key, title])}
        onChoose={start}
      />
      {kind === "neuron" && (
        <div class="row">
          <Inputs />
          <Activation path={["neuron"]} label="Activation" />
        </div>
      )}
      {kind === "layers" && <Layers />}
      {kind === "equations" && (
        <TextList path={["equations"]} noun="equation" placeholder="z = w*x + b" areFormulas />
      )}
      {kind === "architecture" && <Architecture />}
      {kind === "loss" && (
        <FormulaInput
          path={["loss"]}
          label="Formula to minimise"
          placeholder={get("gradients") ? "none: gradients are given" : "(w - 3)^2"}
          optional
        />
      )}
    </Group>
  );
}

export function Loss() {
  const typed = get("loss");
  const named = findNamed(catalog.losses, typed);
  const own = "a formula of my own";
  const choose = (name: string) => {
    if (name) set(["loss"], name === own ? "(yhat - y)^2" : name);
    else remove("loss");
  };
  const reduction = get("reduction");
  const reductions = wordsAt(["reduction"]);
  return (
    <Group title="Loss">
      <Select
        label="Loss"
        value={named?.name ?? (typed === undefined ? "" : own)}
        choices={[
          ...catalog.losses.map(({ name, title }) => [name, capitalized(title)] as const),
          [own, capitalized(own)],
          ["", "None"],
        ]}
        onChoose={choose}
      />
      {named && <Markup html={named.equations} />}
      {!named && typed !== undefined && (
        <FormulaInput path={["loss"]} label="Formula of the loss" />
      )}
      {(get("data") ?? get("dataset") ?? reduction) !== undefined && (
        <Labelled label="Over the samples, take the">
          <Select
            value={typeof reduction === "string" ? reduction : (reductions[0] ?? "")}
            choices={reductions.map((word) => [word, word])}
            onChoose={(word) => set(["reduction"], word)}
          />
        </Labelled>
      )}
    </Group>
  );
}
