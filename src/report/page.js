// Predicts the row in the form, and shows how far each rule fires. `model` and `basis` come first.
const { exp, log, sqrt, pow, max: fmax } = Math;
const tiny = 1e-30;
const sum = (values) => values.reduce((a, b) => a + b, 0);
const dot = (factors, x, first = 0) => sum(factors.map((factor, k) => factor * x[first + k]));

function warped({ knots, values }, cell) {
  if (knots.length === 0) return cell;
  const x = Math.min(fmax(cell, knots[0]), knots.at(-1));
  const n = fmax(1, knots.findIndex((knot) => knot >= x));
  const share = (x - knots[n - 1]) / (knots[n] - knots[n - 1] || 1);
  return values[n - 1] + share * (values[n] - values[n - 1]);
}

function encodeInput(input, cell) {
  const filled = Number.isNaN(cell) ? input.fill : cell;
  const angle = (2 * Math.PI * (filled % input.period)) / input.period;
  switch (input.role) {
    case "level": return Number(cell === input.level);
    case "empty": return Number(Number.isNaN(cell));
    case "cosine": return Math.cos(angle) / input.scale;
    case "sine": return Math.sin(angle) / input.scale;
    default: return (warped(input, filled) - input.shift) / input.scale;
  }
}

function encode(row) {
  const x = model.inputs.map((input) => encodeInput(input, row[input.column]));
  return [...x, ...model.mixes.map((mix) => dot(mix, x))];
}

function unitFirings(x) {
  const squares = model.centers.map((center, j) =>
    Math.min(1e100, sum(center.map((c, k) => ((x[k] - c) * model.sharpness[j][k]) ** 2))));
  const nearest = model.normalize ? squares.reduce((a, b) => Math.min(a, b)) : 0;
  const degree = ({ first, slopes, offset }) => 1 / (1 + exp(-offset - dot(slopes, x, first)));
  const firings = squares.map((s, j) =>
    (model.gates[j] ?? []).reduce((product, gate) => product * degree(gate), basis(s, nearest)));
  const total = model.normalize ? sum(firings) : 1;
  return firings.map((firing) => firing / total);
}

function spikeFirings(x, rates) {
  const coded = new Set(model.spikes.coded);
  const gap = (c, k) => (coded.has(k) ? Number(x[k] !== c) : Math.abs(x[k] - c));
  return model.spikes.centers.map((center) => exp(-dot(rates, center.map(gap))));
}

function answersFrom(outputs) {
  const shares = (values) => values.map((value) => value / sum(values));
  if (model.link === "softmax") return shares(outputs.map((y) => exp(y - fmax(...outputs))));
  if (model.link === "clipped") return shares(outputs.map((y) => fmax(y, 1e-300)));
  return outputs.map((y, o) => {
    const answer = model.shift[o] + model.scale[o] * y;
    return model.link === "log" ? exp(answer) : fmax(answer, model.floors[o] ?? -Infinity);
  });
}

// `row` has a number for each column: a category's position, days since 1970, or NaN if it is empty.
function predict(row) {
  const x = encode(row);
  const units = unitFirings(x);
  const spikes = model.spikes.rates.map((rates) => spikeFirings(x, rates));
  const outputs = model.intercept.map((intercept, o) => {
    const consequents = model.constants.map((constants, j) =>
      constants[o] + (model.slopes.length ? dot(x, model.slopes[j], o * x.length) : 0));
    const weights = model.spikes.weights.map((of_center) => of_center[o]);
    return intercept + dot(model.linear[o] ?? [], x) + dot(consequents, units) +
      dot(model.spikes.heights, spikes.map((firings) => dot(weights, firings)));
  });
  return { answers: answersFrom(outputs), firings: units.concat(...spikes) };
}

const DAY = 86400000;

function readRow() {
  return Array.from({ length: model.columns }, (_, k) => {
    const field = document.getElementById(`input${k}`);
    if (!field || field.value === "") return NaN;
    return field.type === "datetime-local" ? field.valueAsNumber / DAY : Number(field.value);
  });
}

function show() {
  const row = readRow();
  const { answers, firings } = predict(row);
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const classes = model.link === "softmax" || model.link === "clipped";
  answers.forEach((answer, o) => {
    const output = document.getElementById(`answer${o}`);
    if (!output) return;
    output.dataset.value = answer;
    output.value = classes ? percent(answer) : Number(answer.toPrecision(6));
  });
  for (const cell of document.querySelectorAll(".firing")) {
    cell.querySelector(".bar span").style.width = percent(firings[cell.dataset.unit]);
    cell.querySelector("output").value = percent(firings[cell.dataset.unit]);
  }
  for (const curve of document.querySelectorAll(".membership")) {
    const { column, low, high } = curve.dataset;
    const share = Math.min(fmax((row[column] - low) / (high - low), 0), 1);
    const across = Number.isNaN(share) ? -10 : 2 + 126 * share;
    curve.querySelector(".marker").setAttribute("transform", `translate(${across})`);
  }
}

for (const field of document.querySelectorAll("[data-days]")) {
  field.valueAsNumber = 1000 * Math.round((field.dataset.days * DAY) / 1000);
}
for (const event of ["input", "change"]) document.getElementById("row").addEventListener(event, show, true);
show();
