// A strip past the end of the y axis, not to scale, in which a far-off line is drawn.

/** @import { Brush } from "../marks/brush.js" */

/** Where the band begins, and where its value stands. @param {Geometry} geometry @param {Band} band */
function heightsOf({ box, scaled }, { level }) {
  const target = box.top + (1 - level) * box.height;
  return { target, edge: target > scaled.top ? scaled.top + scaled.height : scaled.top };
}

/** Let the y axis run on into the band. @param {Geometry} plain @param {Band} band @returns {Geometry} */
export function withBand(plain, band) {
  const { target, edge } = heightsOf(plain, band);
  const outward = Math.sign(target - edge);
  const squeeze = (target - edge) / (plain.project(0, band.value)[1] - edge);
  // Zoomed out to where the value is, the axis needs no band.
  const factor = squeeze > 0 && squeeze < 1 ? squeeze : 1;
  /** @param {Pixel} pixel @param {number} by @returns {Pixel} */
  const bend = ([x, y], by) => [x, (y - edge) * outward > 0 ? edge + (y - edge) * by : y];
  return {
    ...plain,
    project: (x, y) => bend(plain.project(x, y), factor),
    locate: (pixel) => plain.locate(bend(pixel, 1 / factor)),
  };
}

/** @param {Brush} brush @param {Geometry} geometry @param {Band} band */
export function drawBand(brush, geometry, band) {
  const { box } = geometry;
  const { target, edge } = heightsOf(geometry, band);
  const depth = box.top + (target > edge ? box.height : 0) - edge;
  const half = brush.measure(band.text) / 2;
  brush.using("var(--gd-wash)", () => brush.context.fillRect(box.left, edge, box.width, depth));
  brush.using("var(--gd-muted)", () => brush.write(band.text, [Math.max(half, box.left - 5 - half), target]));
}

/** It goes in the middle, clear of the line's handles. @param {Brush} brush @param {Geometry} geometry @param {Band} band @param {string} warning */
export function labelBand(brush, geometry, band, warning) {
  const { box } = geometry;
  const { target, edge } = heightsOf(geometry, band);
  brush.using("var(--gd-muted)", () =>
    brush.tag(warning, [box.left + box.width / 2, edge + 0.45 * (target - edge)]),
  );
}
