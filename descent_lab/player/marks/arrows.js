// Which way is downhill.
import { downhillAt } from "../landscape.js";
import { keptIn } from "./brush.js";

/** @import { Brush } from "./brush.js" */
/** @import { Easel } from "./draw.js" */

const ARROW_LENGTH = 64;
const LEAST_SHARE = 0.3;
const FIELD_SPACING = 34;

/** A move from a point, in pixels. @param {Geometry} geometry @param {number[]} point @param {number[]} move */
function inPixels({ project }, [x, y], [right, up]) {
  const [from, to] = [project(x, y), project(x + right, y + up)];
  return [to[0] - from[0], to[1] - from[1]];
}

/** @param {Easel} easel @param {ArrowMark} mark @param {Pose} pose */
export function drawArrow({ brush, geometry }, mark, { frame }) {
  const [start, move, unit] = [mark.start, mark.move, mark.unit].map((pair) => pair.map((all) => all[frame]));
  const [x, y] = geometry.project(start[0], start[1]);
  const longer = inPixels(geometry, start, unit);
  const usual = (ARROW_LENGTH * brush.size) / Math.hypot(...longer);
  // Near an edge both arrows shrink alike, so that the longer one keeps its head.
  const [endX, endY] = keptIn(geometry.box, [x + usual * longer[0], y + usual * longer[1]]);
  const room = Math.min(Math.abs((endX - x) / longer[0]) || usual, Math.abs((endY - y) / longer[1]) || usual);
  const stretch = Math.max(LEAST_SHARE * usual, Math.min(usual, room));
  const [right, down] = inPixels(geometry, start, move).map((length) => length * stretch);
  if (Number.isFinite(right + down)) brush.arrow([x, y], [x + right, y + down], 2);
}

/** Arrows all over the contours: longer where it is steeper. @param {Brush} brush @param {Geometry} geometry @param {Landscape} landscape */
export function drawField(brush, geometry, landscape) {
  const { left, top, width, height } = geometry.box;
  const spacing = FIELD_SPACING * brush.size;
  const arrows = [];
  for (let x = left + spacing / 2; x < left + width - spacing / 4; x += spacing) {
    for (let y = top + spacing / 2; y < top + height - spacing / 4; y += spacing) {
      const point = geometry.locate([x, y]) ?? [];
      const [right, down] = inPixels(geometry, point, downhillAt(landscape, point));
      arrows.push({ x, y, right, down, slope: Math.hypot(right, down) });
    }
  }
  const steepest = Math.max(...arrows.map(({ slope }) => slope));
  for (const { x, y, right, down, slope } of arrows) {
    const half = (spacing * (0.12 + 0.3 * Math.sqrt(slope / steepest))) / slope;
    if (slope)
      brush.arrow([x - half * right, y - half * down], [x + half * right, y + half * down], 1.1, 5.5);
  }
}
