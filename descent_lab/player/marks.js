// The moving marks, drawn on a canvas above a still figure.

/**
 * @typedef {object} Brush
 * @property {CanvasRenderingContext2D} context
 * @property {Projection} project
 * @property {Box} box
 * @property {number} size 1 on the page, more in full screen
 * @property {(variable: string) => string} color
 * @property {Set<Option>} options
 */

// A diverging run reaches 1e308, and a canvas drops a line whose end is that far away.
const FARTHEST = 1e5;
const MOST_BEADS = 120;
const ARROW_LENGTH = 64;
const ARROWHEAD = 9;

/** @param {Brush} brush @param {Mark} mark @param {Position} position */
export function drawMark(brush, mark, position) {
  const { context } = brush;
  context.save();
  context.strokeStyle = brush.color(mark.color);
  context.fillStyle = context.strokeStyle;
  context.lineJoin = "bevel";
  if (mark.kind === "path") drawPath(brush, mark, position);
  else if (mark.kind === "curve") drawCurve(brush, mark, position);
  else if (mark.kind === "points") drawPoints(brush, mark, position);
  else drawArrow(brush, mark, position);
  context.restore();
}

/** @param {Numbers} values @param {Position} position */
function valueAt(values, { frame, blend }) {
  return blend ? values[frame] * (1 - blend) + values[frame + 1] * blend : values[frame];
}

/** @param {Fitted} mark @param {Position} position */
function heights({ x, basis, weights }, position) {
  const sums = new Float64Array(x.length);
  basis.forEach((column, term) => {
    const weight = valueAt(weights[term], position);
    for (let index = 0; index < sums.length; index++) sums[index] += weight * column[index];
  });
  return sums;
}

/** @param {Pixel} pixel @returns {Pixel} */
function withinReach([x, y]) {
  const shrink = Math.min(1, FARTHEST / Math.max(Math.abs(x), Math.abs(y)));
  return [x * shrink, y * shrink];
}

/** @param {Brush} brush @param {Pixel[]} pixels @param {number} width */
function stroke({ context, size }, pixels, width) {
  context.lineWidth = width * size;
  context.beginPath();
  for (const pixel of pixels) context.lineTo(...pixel);
  context.stroke();
}

/** @param {Brush} brush @param {Pixel[]} pixels @param {number} radius */
function circles({ context, size }, pixels, radius) {
  context.beginPath();
  for (const [x, y] of pixels) {
    context.moveTo(x + radius * size, y);
    context.arc(x, y, radius * size, 0, 2 * Math.PI);
  }
}

/**
 * The way so far, less the frames that land on the same pixel.
 * @param {(frame: number) => Pixel} pixelOf @param {Position} position
 */
function trail(pixelOf, { frame, blend }) {
  const pixels = [pixelOf(0)];
  for (let index = 1; index < frame; index++) {
    const [x, y] = pixelOf(index);
    const [lastX, lastY] = pixels[pixels.length - 1];
    if (Math.abs(x - lastX) + Math.abs(y - lastY) > 1) pixels.push([x, y]);
  }
  const [x, y] = pixelOf(frame);
  const [nextX, nextY] = blend ? pixelOf(frame + 1) : [x, y];
  pixels.push([x, y], [x + blend * (nextX - x), y + blend * (nextY - y)]);
  return pixels;
}

/** @param {Brush} brush @param {PathMark} mark @param {Position} now */
function drawPath(brush, { x, y, z, floor, beads }, now) {
  const { context, project } = brush;
  const position = now.frame < x.length - 1 ? now : { frame: x.length - 1, blend: 0 };
  const pixels = trail((frame) => withinReach(project(x[frame], y[frame], z?.[frame])), position);
  const head = pixels.slice(-1);
  if (floor !== undefined) {
    const shadow = trail((frame) => withinReach(project(x[frame], y[frame], floor)), position);
    context.globalAlpha = 0.45;
    stroke(brush, [...shadow, ...head], 1.2);
    context.globalAlpha = 1;
  }
  // A crowded path thins, so that its zig-zags stay apart.
  const width = Math.max(0.9, 2 - pixels.length / MOST_BEADS);
  stroke(brush, pixels, width);
  if (beads) {
    circles(brush, pixels.slice(0, -1).slice(0, MOST_BEADS), 1.15 * width);
    context.fill();
  }
  circles(brush, head, 5.5);
  context.fill();
  context.strokeStyle = brush.color("var(--gd-paper)");
  context.lineWidth = 1.5 * brush.size;
  context.stroke();
}

/** @param {Brush} brush @param {CurveMark} mark @param {Position} position */
function drawCurve(brush, mark, position) {
  const pixels = Array.from(heights(mark, position), (y, index) => brush.project(mark.x[index], y));
  // Cut off, a steep line would cross the frame in the wrong place.
  if (pixels.every(([, y]) => Math.abs(y) < FARTHEST)) stroke(brush, pixels, 2.6);
  // Point to a line that has left the frame.
  const { left, top, width, height } = brush.box;
  if (pixels.every(([, y]) => y < top)) arrowhead(brush, [left + width / 2, top], -Math.PI / 2);
  else if (pixels.every(([, y]) => y > top + height))
    arrowhead(brush, [left + width / 2, top + height], Math.PI / 2);
}

/** @param {Brush} brush @param {PointsMark} mark @param {Position} position */
function drawPoints(brush, mark, position) {
  const { context, project, size } = brush;
  const { x, actual, moving, batches } = mark;
  const predicted = heights(mark, position);
  /** @param {number} row */
  const pixelOf = (row) => project(x[row], (moving ? predicted : actual)[row]);
  if (brush.options.has("residuals")) {
    context.globalAlpha = x.length > 300 ? 0.15 : 0.55;
    x.forEach((value, row) => {
      const [left, from] = project(value, actual[row]);
      const to = Math.max(-FARTHEST, Math.min(FARTHEST, project(value, predicted[row])[1]));
      context.fillRect(left - size / 2, from, size, to - from);
    });
  }
  if (moving) {
    context.globalAlpha = x.length > 300 ? 0.45 : 0.7;
    for (let row = 0; row < x.length; row++) {
      circles(brush, [pixelOf(row)], x.length > 300 ? 2 : 3.2);
      context.fill();
    }
  }
  if (batches) {
    const rows = batches.rows.subarray(batches.starts[position.frame], batches.starts[position.frame + 1]);
    context.globalAlpha = 1;
    context.strokeStyle = brush.color("var(--gd-ink)");
    context.lineWidth = 1.8 * size;
    circles(brush, Array.from(rows, pixelOf), 6.5);
    context.stroke();
  }
}

/** @param {Brush} brush @param {ArrowMark} mark @param {Position} position */
function drawArrow(brush, { x, y, dx, dy, unit }, { frame }) {
  const { project, size } = brush;
  const [fromX, fromY] = project(x[frame], y[frame]);
  /** @param {number} right @param {number} up */
  const inPixels = (right, up) => {
    const [toX, toY] = project(x[frame] + right, y[frame] + up);
    return [toX - fromX, toY - fromY];
  };
  const stretch = (ARROW_LENGTH * size) / Math.hypot(...inPixels(unit[0][frame], unit[1][frame]));
  const [right, down] = inPixels(dx[frame], dy[frame]);
  const length = Math.hypot(right, down) * stretch;
  if (!Number.isFinite(length)) return;
  const angle = Math.atan2(down, right);
  /** @param {number} distance @returns {Pixel} */
  const along = (distance) => [fromX + distance * Math.cos(angle), fromY + distance * Math.sin(angle)];
  stroke(brush, [along(0), along(Math.max(0, length - ARROWHEAD * size))], 2);
  arrowhead(brush, along(length), angle);
}

/** @param {Brush} brush @param {Pixel} tip @param {number} angle */
function arrowhead({ context, size }, tip, angle) {
  const length = ARROWHEAD * size;
  context.translate(...tip);
  context.rotate(angle);
  context.beginPath();
  context.lineTo(0, 0);
  context.lineTo(-length, length / 2);
  context.lineTo(-length, -length / 2);
  context.fill();
}
