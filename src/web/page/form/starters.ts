// A small problem of each kind of model, for a student to type over.

const descent = `"optimizer": {"name": "gd", "learning_rate": 0.1}`;

const lines = (...members: string[]) => `{\n  ${members.join(",\n  ")}\n}\n`;

/** `key` is the one that a problem of this kind has; the last kind is that of any other. */
export const starters = [
  {
    key: "neuron",
    title: "One neuron",
    text: lines(
      `"neuron": "sigmoid"`,
      `"given": {"x": [1, 2], "y": 1}`,
      `"parameters": {"w": [0.5, -0.5], "b": 0}`,
      `"loss": "half_squared_error"`,
      descent,
    ),
  },
  {
    key: "layers",
    title: "A network of layers",
    text: lines(
      `"layers": ["sigmoid", "sigmoid"]`,
      `"given": {"x": [1, 2], "y": 1}`,
      `"parameters": {"W1": [[0.1, 0.2], [0.3, 0.4]], "b1": [0, 0], "W2": [[0.5, 0.6]], "b2": 0}`,
      `"loss": "half_squared_error"`,
      descent,
    ),
  },
  {
    key: "equations",
    title: "My own equations",
    text: lines(
      `"equations": ["z = w*x + b", "yhat = tanh(z)"]`,
      `"given": {"x": 2, "y": 1}`,
      `"parameters": {"w": 0.5, "b": 0}`,
      `"loss": "half_squared_error"`,
      descent,
    ),
  },
  {
    key: "architecture",
    title: "Shapes and parameter counts",
    text: lines(
      `"architecture": {"input": [1, 28, 28], "layers": [{"conv": 8, "kernel": 3}, "flatten", {"dense": 10}]}`,
    ),
  },
  {
    key: "loss",
    title: "A formula to minimise",
    text: lines(`"loss": "(w - 3)^2"`, `"parameters": {"w": 0}`, descent),
  },
];
