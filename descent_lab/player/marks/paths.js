// The way that a track has come: over the landscape, and against the clock.
import { costAt } from "../landscape.js";
import { distance, holds, keptIn, withinReach } from "./brush.js";

/** @import { Easel } from "./draw.js" */

const MOST_BEADS = 120;
// In pixels: how finely a line is cut, to find the part that is behind the surface.
const PIECE = 7;
const MOST_PIECES = 40;

/** @param {Vector} from @param {Vector} to @param {number} share */
function between(from, to, share) {
  const point = [];
  for (let axis = 0; axis < from.length; axis++) point.push(from[axis] + share * (to[axis] - from[axis]));
  return point;
}

/**
 * The way so far, less the frames that land on the same pixel. It ends where the ball is.
 * @param {Geometry} geometry @param {(frame: number) => number[]} pointOf @param {number} frame @param {number} blend
 */
function trail({ project }, pointOf, frame, blend) {
  /** @type {number[][]} */
  const points = [];
  /** @type {Pixel[]} */
  const pixels = [];
  for (let index = 0; index <= frame + Math.ceil(blend); index++) {
    const point = pointOf(index);
    const pixel = withinReach(project(point[0], point[1], point[2]));
    if (index && index < frame && distance(pixel, pixels[pixels.length - 1]) < 1) continue;
    const last = points.length - 1;
    points.push(index > frame ? between(points[last], point, blend) : point);
    pixels.push(index > frame ? /** @type {Pixel} */ (between(pixels[last], pixel, blend)) : pixel);
  }
  return { points, pixels };
}

/**
 * A line, cut into the parts that are in sight and those that are not.
 * @param {Vector[]} points @param {Pixel[]} pixels @param {(x: number, y: number, z: number) => boolean} hides
 */
export function splitBySight(points, pixels, hides) {
  /** @type {{seen: Pixel[][], hidden: Pixel[][]}} */
  const parts = { seen: [], hidden: [] };
  /** @type {Pixel[][] | null} */
  let current = null;
  for (let index = 1; index < points.length; index++) {
    const [from, to] = [pixels[index - 1], pixels[index]];
    const pieces = Math.min(MOST_PIECES, Math.ceil(distance(from, to) / PIECE) || 1);
    // A point of nan is a gap.
    if (Number.isNaN(from[0] + to[0])) {
      current = null;
      continue;
    }
    /** @param {number} piece */
    const along = (piece) => /** @type {Pixel} */ (between(from, to, piece / pieces));
    for (let piece = 0; piece < pieces; piece++) {
      const [x, y, z] = between(points[index - 1], points[index], (piece + 0.5) / pieces);
      const lines = hides(x, y, z) ? parts.hidden : parts.seen;
      if (lines !== current) lines.push([along(piece)]);
      // The pieces of one straight step need no corners between them.
      else if (piece) lines[lines.length - 1].pop();
      lines[lines.length - 1].push(along(piece + 1));
      current = lines;
    }
  }
  return parts;
}

/** Later tracks are smaller, so that one does not hide another in the same place. @param {Easel} easel @param {Mark} mark */
function ballRadius({ tracks }, { track }) {
  return tracks > 1 ? 7.5 - (3.5 * track) / (tracks - 1) : 6;
}

/** @param {Easel} easel @param {PathMark} mark @param {Pose} pose */
export function drawPath(easel, mark, { track, frame, blend, standIn }) {
  const { brush, geometry, landscape } = easel;
  const { path } = track;
  if (!path || !landscape) return;
  /** @param {number} index */
  const pointOf = (index) => {
    const point = path.map((values) => values[index]);
    return [...point, costAt(landscape, point)];
  };
  let last = track.diverges ? 0 : frame + 1;
  while (last <= frame && pointOf(last)[path.length] <= mark.ceiling) last++;
  const gone = last <= frame;
  const { points, pixels } = trail(geometry, pointOf, gone ? last : frame, gone ? 0 : blend);
  const head = pixels[pixels.length - 1];

  // A crowded path thins, so that its zig-zags stay apart.
  const width = Math.max(1, 2.3 - pixels.length / 70);
  const { hides } = geometry;
  const { seen, hidden } = hides ? splitBySight(points, pixels, hides) : { seen: [pixels], hidden: [] };
  /** @param {number} index */
  const inSight = (index) => !hides?.(points[index][0], points[index][1], points[index][2]);
  const color = mark.color ?? track.color;
  brush.using(color, () => brush.stroke(hidden, width, [3, 3]), 0.55);
  // In a race, each path is wider than the next, and so shows beside one that takes the same way.
  brush.stroke(seen, width + 1.6 * Math.min(3, easel.tracks - 1 - mark.track));
  brush.dots(
    pixels.slice(0, Math.min(MOST_BEADS, pixels.length - 1)).filter((_, index) => inSight(index)),
    1.15 * width,
  );
  if (gone && pixels.length > 1) return brush.arrow(pixels[pixels.length - 2], head, 0.01, 12);
  const edge = keptIn(geometry.box, head);
  const beyond = distance(edge, head);
  // Point to a probe that has left a flat view.
  if (standIn === "probe" && !hides && beyond > 1) {
    return brush.arrow(/** @type {Pixel} */ (between(edge, head, -1 / beyond)), edge, 0.01, 12);
  }
  const behind = !inSight(points.length - 1);
  brush.using(color, () => brush.ball(head, ballRadius(easel, mark), behind), behind ? 0.7 : 1);
}

/** @param {Easel} easel @param {SeriesMark} mark @param {Pose} pose */
export function drawSeries(easel, mark, pose) {
  const { brush, geometry } = easel;
  const { track, frame, blend } = pose;
  if (pose.standIn === "probe") return drawLevel(easel, track);
  const values = mark.y ?? track.costs;
  const { pixels } = trail(geometry, (index) => [track.clock[index], values[index]], frame, blend);
  const head = pixels[pixels.length - 1];
  brush.using(mark.color ?? track.color, () => {
    brush.clip(geometry.box);
    brush.stroke([pixels], Math.max(1.5, 2.4 - pixels.length / 900), mark.hollow ? [2, 3] : []);
  });
  if (holds(geometry.box, head)) brush.ball(head, ballRadius(easel, mark) - 0.5, mark.hollow);
}

/** A probe has a cost but no moment. Past the end of the axis, it waits there. @param {Easel} easel @param {Track} track */
function drawLevel({ brush, geometry: { box, project } }, { costs, readouts }) {
  const wanted = project(1, costs[0])[1];
  const [, y] = keptIn(box, [0, wanted]);
  const past = y === wanted ? "" : y > wanted ? " ↑" : " ↓";
  if (!past)
    brush.stroke(
      [
        [
          [box.left, y],
          [box.left + box.width, y],
        ],
      ],
      1.8,
    );
  const rise = 12 * brush.size;
  brush.tag(readouts[1] + past, [box.left + 0.6 * box.width, y - 2 * rise < box.top ? y + rise : y - rise]);
}
