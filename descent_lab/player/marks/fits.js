// A track's fit among the data: its line, its plane, its predictions and its residuals.
import { holds, PAPER } from "./brush.js";

/** @import { Easel } from "./draw.js" */

const CROWD = 300;
const FARTHEST = 1e5;

/** The fit at each place of a basis. @param {Numbers[]} basis @param {Pose} pose */
export function fitted(basis, { track, frame, blend }) {
  const sums = new Float64Array(basis[0].length);
  track.weights?.forEach((values, term) => {
    const weight = blend ? values[frame] * (1 - blend) + values[frame + 1] * blend : values[frame];
    for (let index = 0; index < sums.length; index++) sums[index] += weight * basis[term][index];
  });
  return sums;
}

/** @param {Geometry} geometry @param {Fitted} mark @param {Vector} heights @returns {Pixel[]} */
function pixelsAt({ project }, { x, y }, heights) {
  return Array.from(heights, (height, index) => {
    const [left, top] = y ? project(x[index], y[index], height) : project(x[index], height);
    return [left, Math.max(-FARTHEST, Math.min(FARTHEST, top))];
  });
}

/** @param {Easel} easel @param {CurveMark} mark @param {Pose} pose */
export function drawCurve({ brush, geometry, tracks }, mark, pose) {
  const pixels = pixelsAt(geometry, mark, fitted(mark.basis, pose));
  const { box, scaled } = geometry;
  // A line bends where it enters the band, so there it is dotted.
  if (pixels.some((pixel) => holds(scaled, pixel))) {
    if (scaled.height < box.height) brush.stroke([pixels], 1.6, [2, 4]);
    brush.clip(scaled, -2 * brush.size);
  }
  brush.stroke([pixels], tracks > 1 ? 3.2 - (1.3 * mark.track) / (tracks - 1) : 2.8);
  // Point to a line that has left the frame.
  const [x, bottom] = [box.left + (0.2 + 0.04 * mark.track) * box.width, box.top + box.height];
  if (pixels.every(([, y]) => y < box.top)) brush.arrow([x, box.top + 20], [x, box.top], 2);
  else if (pixels.every(([, y]) => y > bottom)) brush.arrow([x, bottom - 20], [x, bottom], 2);
}

/** @param {Easel} easel @param {SheetMark} mark @param {Pose} pose */
export function drawSheet({ brush, geometry, tracks }, mark, pose) {
  const [low, high] = mark.span;
  const reach = 0.12 * (high - low);
  const heights = fitted(mark.basis, pose).map((height) =>
    Math.max(low - reach, Math.min(high + reach, height)),
  );
  const pixels = pixelsAt(geometry, mark, heights);
  const side = Math.sqrt(pixels.length);
  const rows = Array.from({ length: side }, (_, row) => pixels.slice(row * side, (row + 1) * side));
  const columns = rows.map((_, column) => rows.map((row) => row[column]));
  const border = [
    ...rows[0],
    ...columns[side - 1],
    ...rows[side - 1].toReversed(),
    ...columns[0].toReversed(),
  ];
  const { color } = pose.track;
  brush.polygon(border);
  brush.using(color, () => brush.context.fill(), 0.26 / tracks);
  brush.using(color, () => brush.stroke([...rows, ...columns], 0.7), 0.4 / tracks);
  brush.stroke([border], 1.8);
}

/** @param {Easel} easel @param {RowsMark} mark @param {Pose} pose */
export function drawResiduals({ brush, geometry, options }, mark, pose) {
  if (!options.has("residuals") && pose.standIn !== "probe") return;
  const { context, size } = brush;
  const ends = pixelsAt(geometry, mark, fitted(mark.basis, pose));
  context.globalAlpha = ends.length > CROWD ? 0.15 : 0.55;
  pixelsAt(geometry, mark, mark.actual).forEach(([left, top], row) => {
    context.fillRect(left - size / 2, top, size, ends[row][1] - top);
  });
}

/** @param {Easel} easel @param {RowsMark} mark @param {Pose} pose */
export function drawPredictions({ brush, geometry, tracks }, mark, pose) {
  const pixels = pixelsAt(geometry, mark, fitted(mark.basis, pose));
  const radius = (pixels.length * tracks > CROWD ? 2.2 : 3.6) * (1 - (0.35 * mark.track) / tracks);
  // Each is opaque and has an edge, so that colours never mix.
  pixels.forEach((pixel, row) => {
    if (radius > 2.2) brush.using(PAPER, () => brush.dots([pixel], radius + 0.8));
    brush.dots([pixel], radius, row < (mark.filled ?? 0) ? 0 : 1.3);
  });
}

/** The rows that are above a plane, drawn again in front of it. @param {Easel} easel @param {RowsMark} mark @param {Pose} pose */
export function drawAbove({ brush, geometry }, mark, pose) {
  if (pose.standIn === "probe") return;
  const heights = fitted(mark.basis, pose);
  const radius = heights.length > CROWD ? 1.9 : 3.2;
  pixelsAt(geometry, mark, mark.actual).forEach((pixel, row) => {
    if (mark.actual[row] > heights[row]) brush.dots([pixel], radius, row < (mark.filled ?? 0) ? 0 : 1.3);
  });
}

/** @param {Easel} easel @param {BatchMark} mark @param {Pose} pose */
export function drawBatch({ brush, geometry }, mark, pose) {
  const rows = mark.rows.subarray(mark.starts[pose.frame], mark.starts[pose.frame + 1]);
  if (!rows.length) return;
  const pixels = pixelsAt(geometry, mark, mark.moving ? fitted(mark.basis, pose) : mark.actual);
  brush.dots(
    Array.from(rows, (row) => pixels[row]),
    6.5,
    1.8,
  );
}
