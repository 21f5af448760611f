// The moving marks, drawn on a canvas above a still figure.
import { drawArrow } from "./arrows.js";
import { drawAbove, drawBatch, drawCurve, drawPredictions, drawResiduals, drawSheet } from "./fits.js";
import { drawPath, drawSeries } from "./paths.js";

/**
 * @typedef {object} Easel
 * @property {import("./brush.js").Brush} brush
 * @property {Geometry} geometry
 * @property {Landscape | null | undefined} landscape
 * @property {Set<Option>} options
 * @property {number} tracks how many are on show
 */

/** @type {Record<Mark["kind"], (easel: Easel, mark: Untyped, pose: Pose) => void>} */
const PAINTERS = {
  path: drawPath,
  series: drawSeries,
  curve: drawCurve,
  sheet: drawSheet,
  residuals: drawResiduals,
  predictions: drawPredictions,
  above: drawAbove,
  batch: drawBatch,
  arrow: drawArrow,
};
// A series begins on the edge of a log axis, where its ball should still be whole.
const RIM = 8;

/** @param {Easel} easel @param {Mark[]} marks @param {(Pose | null)[]} poses one for each track @param {Pose | null} probe */
export function drawMarks(easel, marks, poses, probe) {
  const { brush, geometry } = easel;
  /** @param {Mark} mark @param {Pose | null} pose */
  const paint = (mark, pose) => {
    if (!pose || (pose.standIn && mark.own) || ("basis" in mark && !pose.track.weights)) return;
    brush.using(mark.color ?? pose.track.color, () => {
      brush.clip(geometry.box, mark.kind === "series" ? RIM * brush.size : 0);
      PAINTERS[mark.kind](easel, mark, pose);
    });
  };
  // The probe goes first, so that its label never covers a ball.
  for (const mark of marks) if (mark.track === 0) paint(mark, probe);
  for (const mark of marks) paint(mark, poses[mark.track]);
}
