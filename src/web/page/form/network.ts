// Keeps a network's weights, biases, inputs and targets the right sizes as its layers change.
import { batch } from "@preact/signals";
import { isMembers, type Path } from "../json/value";
import { widthOf } from "../parts/paste";
import { get, remove, set } from "../work";
import { columnsOf } from "./sample_table";
import { isTexts, resizedVector, resizeMatrix, resizeVector, tensorOf } from "./tensors";

const placeOf = (name: string): Path => [get("given", name) ? "given" : "parameters", name];
const isByColumns = () => get("layout") === "columns";

export const layerNumber = (layer: number) => layer + Number(get("first_layer") ?? 1);
const weightsOf = (layer: number) => placeOf(`W${layerNumber(layer)}`);
const biasOf = (layer: number) => placeOf(`b${layerNumber(layer)}`);

export function activations() {
  const layers = get("layers");
  return isTexts(layers) ? layers : [];
}

/** Nothing where the weights are not typed out. */
export function sizeOf(layer: number) {
  const weights = tensorOf(get(...weightsOf(layer)));
  if (!weights || weights.form === "number") return undefined;
  const [rows, columns] = [weights.cells.length, widthOf(weights.cells)];
  return isByColumns() && weights.form === "matrix"
    ? { units: columns, inputs: rows }
    : { units: rows, inputs: columns };
}

function resizeWeights(layer: number, units: number, inputs: number) {
  if (isByColumns()) resizeMatrix(weightsOf(layer), inputs, units);
  else resizeMatrix(weightsOf(layer), units, inputs);
}

/** Resizes x or y in every sample. */
function resizeSamples(name: string, length: number) {
  resizeVector(["given", name], length);
  for (const key of ["data", "test"]) {
    const columns = columnsOf(get(key));
    const column = columns?.get(name);
    if (!columns || !column) continue;
    const changed = column.map((sample) => resizedVector(sample, length));
    set([key], columns.set(name, changed));
  }
}

function resizeTargets(units: number) {
  if (get("classes") === undefined) resizeSamples("y", units);
}

export function inputCount() {
  if (get("layers") !== undefined) return sizeOf(0)?.inputs;
  return tensorOf(get(...placeOf("w")))?.cells.flat().length;
}

export const setInputs = (count: number) =>
  batch(() => {
    const first = sizeOf(0);
    if (get("neuron") !== undefined) resizeVector(placeOf("w"), count);
    else if (first) resizeWeights(0, first.units, count);
    resizeSamples("x", count);
  });

export const setUnits = (layer: number, units: number) =>
  batch(() => {
    const next = sizeOf(layer + 1);
    resizeWeights(layer, units, sizeOf(layer)?.inputs ?? 1);
    resizeVector(biasOf(layer), units);
    if (next) resizeWeights(layer + 1, next.units, units);
    if (layer === activations().length - 1) resizeTargets(units);
  });

/** The new layer is the last, and is as wide as the output was. */
export const addLayer = () =>
  batch(() => {
    const layer = activations().length;
    const units = sizeOf(layer - 1)?.units ?? 1;
    set(["layers", layer], activations().at(-1) ?? "");
    resizeWeights(layer, units, units);
    set(biasOf(layer), resizedVector("0", units));
  });

/** Also removes what asks about the layer, or varies it. */
export const removeLastLayer = () =>
  batch(() => {
    const layer = activations().length - 1;
    const mention = new RegExp(`\\b[Wbza]${layerNumber(layer)}\\b`);
    remove("layers", layer);
    for (const key of ["parameters", "given", "gradients", "vary"]) {
      const members = get(key);
      for (const name of isMembers(members) ? members.keys() : []) {
        if (mention.test(name)) remove(key, name);
      }
    }
    const asks = get("ask");
    if (isTexts(asks)) {
      const kept = asks.filter((ask) => !mention.test(ask));
      if (kept.length === 0) remove("ask");
      else set(["ask"], kept, true);
    }
    resizeTargets(sizeOf(layer - 1)?.units ?? 1);
  });
