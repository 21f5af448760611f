// Any point of the cost surface as a cost and as a fit, from the few numbers that Python sends.

export const PROBE_COLOR = "var(--gd-probe)";

/** @param {Vector} one @param {Vector} other */
export function dot(one, other) {
  let sum = 0;
  for (let index = 0; index < one.length; index++) sum += one[index] * other[index];
  return sum;
}

/** @param {Vector} one @param {Vector} other */
export function minus(one, other) {
  return Array.from(one, (value, index) => value - other[index]);
}

/** `origin` plus so much of each row. @param {Vector} origin @param {Vector} amounts @param {Vector[]} rows */
export function moved(origin, amounts, rows) {
  return Array.from(origin, (value, at) =>
    rows.reduce((sum, row, index) => sum + amounts[index] * row[at], value),
  );
}

/** @param {Landscape} landscape @param {Vector} point */
export function costAt({ minimum, best, root }, point) {
  const offset = minus(point, minimum);
  return root.reduce((sum, row) => sum + dot(row, offset) ** 2, best);
}

/** Half the gradient, reversed. @param {Landscape} landscape @param {Vector} point */
export function downhillAt({ minimum, root }, point) {
  const offset = minus(minimum, point);
  const errors = root.map((row) => dot(row, offset));
  return moved([0, 0], errors, root);
}

/** Four digits, for a number that changes under the pointer. @param {number} value */
export function brief(value) {
  const rounded = Number(value.toPrecision(4));
  const plain = rounded === 0 || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e9);
  const text = plain
    ? rounded.toLocaleString("en", { maximumSignificantDigits: 4 })
    : rounded.toExponential();
  return text.replace("+", "").replace("-", "−");
}

/** A point as a track of one frame, which every view knows how to draw. @param {Landscape} landscape @param {number[]} point @param {Words} words @returns {Pose} */
export function probeAt(landscape, point, words) {
  const { minimum, weights, slopes, symbols } = landscape;
  const cost = costAt(landscape, point);
  /** @param {number} value */
  const once = (value) => Float64Array.of(value);
  const values = point.map((value, index) => `${symbols[index]} = ${brief(value)}`);
  const track = {
    name: "",
    color: PROBE_COLOR,
    rate: null,
    diverges: false,
    clock: once(0),
    steps: once(0),
    costs: once(cost),
    path: point.map(once),
    weights: moved(weights, minus(point, minimum), slopes).map(once),
    readouts: [values.join(", "), `${words.cost} ${brief(cost)}`],
  };
  return { track, frame: 0, blend: 0, standIn: "probe" };
}
