// What stands still in a 3D view besides Plotly's part: the floor, the labels, the ruler and the rings.
import { splitBySight } from "../marks/paths.js";

/** @import { Brush } from "../marks/brush.js" */
/** @import { Camera } from "./camera.js" */
/** @typedef {{text: string, pixel: Pixel, outward: Pixel}} Label */

const MUTED = "var(--gd-muted)";
const FLOOR_LINES = "var(--gd-floor)";

/** @param {Brush} brush @param {Camera} camera @param {Omit<Solid["lines"][number], "places"> & {places: Vector[]}} line */
function drawLine(brush, camera, { places, color, width, behind }) {
  const pixels = places.map((place) => camera.pixelOf(place));
  const { seen, hidden } = splitBySight(places, pixels, (u, v, height) => camera.hides(u, v, height));
  brush.using(color, () => brush.stroke(seen, width));
  brush.using(color, () => brush.stroke(hidden, width), behind);
}

/**
 * Which end of each axis's floor lines to write at. The axis whose lines run more towards the viewer takes its near end, and the other takes the other side.
 * @param {Camera} camera
 */
function labelledEnds(camera) {
  const runs = camera.solid.moves.map((_, axis) => {
    const [u, v] = camera.solid.toPlace[1 - axis];
    const [x, y] = camera.pixelOf([u, v, 0]).map((value, part) => value - camera.origin[part]);
    return /** @type {Pixel} */ ([x / Math.hypot(x, y), y / Math.hypot(x, y)]);
  });
  const steeper = Number(Math.abs(runs[1][1]) > Math.abs(runs[0][1]));
  const nearSign = runs[steeper][1] < 0 ? -1 : 1;
  return runs.map(([x, y], axis) => {
    const sign = axis === steeper ? nearSign : x * runs[steeper][0] * nearSign > 0 ? -1 : 1;
    return { end: Number(sign > 0), outward: /** @type {Pixel} */ ([sign * x, sign * y]) };
  });
}

/** Writes labels beside their pixels, and leaves out any that would touch an earlier one. */
class Lettering {
  /** @param {Brush} brush @param {Box} box */
  constructor(brush, box) {
    this.brush = brush;
    this.box = box;
    this.line = brush.theme.smallSize;
    /** @type {{x: number, y: number, half: number}[]} */
    this.written = [];
  }

  /** If it is `needed`, it moves further out until it is clear. @param {Label} label */
  write({ text, pixel, outward }, needed = false) {
    const { brush, line, box } = this;
    const half = brush.measure(text) / 2 + (needed ? 1.3 : 0.2) * line;
    for (let gap = 0.15 * line; gap < (needed ? 8 : 0.2) * line; gap += 0.25 * line) {
      const wanted = pixel[0] + outward[0] * (half + gap);
      const x = Math.max(half, Math.min(box.width - half, wanted));
      const y = Math.max(0.6 * line, Math.min(box.height - 0.6 * line, pixel[1] + outward[1] * (line + gap)));
      const touches = this.written.some((other) => {
        const rise = Math.abs(other.y - y) / line;
        // On one line with a tick, a title needs more room, or they read as one label.
        const apart = needed && rise < 0.7 ? 1.2 * line : 0;
        return Math.abs(other.x - x) < other.half + half + apart && rise < (needed ? 1.4 : 1.1);
      });
      if (touches) continue;
      this.written.push({ x, y, half });
      brush.write(text, [x, y]);
      return true;
    }
    return false;
  }
}

/** @param {Brush} brush @param {Camera} camera @param {Lettering} lettering */
function drawFloor(brush, camera, lettering) {
  const { axes, floor, edge } = camera.solid;
  /** @param {Vector[]} corners */
  const rule = (corners) => {
    const places = corners.map(([u, v]) => [u, v, floor]);
    drawLine(brush, camera, { places, color: FLOOR_LINES, width: 1, behind: 0.1 });
  };
  rule(edge);
  for (const { ticks } of axes) for (const { ends } of ticks) rule(ends);

  const seen = labelledEnds(camera).map(({ end, outward }, axis) =>
    axes[axis].ticks
      .filter(({ ends }) => !camera.hides(ends[end][0], ends[end][1], floor))
      .map(({ text, ends }) => ({ text, pixel: camera.pixelOf([...ends[end], floor]), outward })),
  );
  // At the near corner, the labels of one axis must not mingle with the other's.
  const sides = seen.map((labels, axis) =>
    labels.filter(({ pixel, outward }) =>
      seen[1 - axis].every((other) => (pixel[0] - other.pixel[0]) * outward[0] > 0),
    ),
  );
  for (const label of sides.flat()) lettering.write(label);
  sides.forEach((labels, axis) => {
    if (!labels.length) return;
    // Beside the nearer labels, where the corner of the view is empty.
    const { pixel, outward } = labels.toSorted((one, other) => other.pixel[1] - one.pixel[1])[
      Math.floor(labels.length / 3)
    ];
    const [text, side, { width, height }] = [axes[axis].title, Math.sign(outward[0]), camera.box];
    if (lettering.write({ text, pixel, outward: [side, 0.4] }, true)) return;
    lettering.write({ text, pixel: [side > 0 ? width : 0, height], outward: [0, -0.5] }, true);
  });
}

/** Heights, as they are seen at the middle of the floor. @param {Brush} brush @param {Camera} camera @param {Lettering} lettering */
function drawRuler(brush, camera, lettering) {
  const { ruler, floor, bottom, top } = camera.solid;
  const line = brush.theme.smallSize;
  const widest = Math.max(...ruler.ticks.map(([, text]) => brush.measure(text)), 0);
  const x = Math.max(widest + 0.6 * line, camera.leftEdge - 3.4 * line);
  /** @param {number} height */
  const level = (height) => camera.pixelOf([0, 0, height])[1];
  brush.using(
    MUTED,
    () =>
      brush.stroke(
        [
          [
            [x, level(floor)],
            [x, level(1)],
          ],
        ],
        1,
      ),
    0.5,
  );
  lettering.write(
    { text: ruler.title, pixel: [x - 0.5 * line, level(1) - 0.2 * line], outward: [0, -1] },
    true,
  );
  for (const [value, text] of ruler.ticks) {
    const y = level((value - bottom) / (top - bottom));
    lettering.write({ text, pixel: [x - 3, y], outward: [-1, 0] });
    brush.using(
      MUTED,
      () =>
        brush.stroke(
          [
            [
              [x - 3, y],
              [x, y],
            ],
          ],
          1,
        ),
      0.5,
    );
  }
}

/** @param {Brush} brush @param {Camera} camera @param {Solid["spots"][number]} spot */
function drawSpot(brush, camera, { point: [x, y, z], color, hollow }) {
  const place = camera.placeOf(x, y, z);
  const [left, top] = camera.pixelOf(place);
  const reach = 6 * brush.size;
  brush.polygon([
    [left, top - reach],
    [left + reach, top],
    [left, top + reach],
    [left - reach, top],
  ]);
  brush.context.lineWidth = 1.5 * brush.size;
  const paint = () => (hollow ? brush.context.stroke() : brush.context.fill());
  brush.using(color, paint, camera.hides(place[0], place[1], place[2]) ? 0.4 : 1);
}

/** @param {Brush} brush @param {Camera} camera */
export function drawScenery(brush, camera) {
  for (const line of camera.solid.lines) drawLine(brush, camera, line);
  brush.using(MUTED, () => {
    const lettering = new Lettering(brush, camera.box);
    drawRuler(brush, camera, lettering);
    drawFloor(brush, camera, lettering);
  });
  for (const spot of camera.solid.spots) drawSpot(brush, camera, spot);
}
