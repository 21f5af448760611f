// What the pointer and the arrow keys do in a view: probe the landscape, choose a point, and turn a solid.
import { holds, keptIn } from "../marks/brush.js";
import { SolidFigure } from "../views/solid.js";
import { ARROW_KEYS, follow, pixelUnder } from "./press.js";

/** @import { View } from "../views/view.js" */

const DEGREES_A_PIXEL = 0.45;
// In pixels, as if the pointer had moved this far.
const KEY_MOVE = 8;
const TURNING_KEY_MOVE = 20;

/** @param {View} view */
export function listenToHands(view) {
  const { area, grid } = view;
  /** @param {PointerEvent} press */
  const pressed = (press) => {
    if (press.button !== 0 || view.handles.owns(press)) return;
    if (view.editor.frozen) view.editor.press(press);
    else if (view.figure instanceof SolidFigure) turn(view, view.figure, press);
    else if (view.spec.picks || view.spec.probes) pick(view, press);
  };
  area.addEventListener("pointerdown", pressed, { capture: true });
  area.addEventListener("pointermove", (event) => {
    if (view.spec.probes && !event.buttons) probe(view, pixelUnder(area, event));
  });
  area.addEventListener("pointerleave", ({ pointerType }) => {
    // A finger leaves as it lifts, and its point should stay to be looked at.
    if (view.spec.probes && pointerType !== "touch") grid.showProbe(null);
  });
  area.addEventListener("blur", () => grid.showProbe(null));
  area.addEventListener("keydown", (event) => {
    if (event.target === area && useKey(view, event)) event.preventDefault();
  });
  // A click must not take the arrow keys from the transport.
  area.addEventListener(
    "pointerup",
    () => document.activeElement === area && grid.root.focus({ preventScroll: true }),
  );
}

/** Over the labels of a flat view, it stays on the nearest edge. @param {View} view @param {Pixel} pixel */
function probe({ grid, geometry, ready }, pixel) {
  if (ready && geometry) grid.showProbe(geometry.locate(keptIn(geometry.box, pixel)));
}

/** Plotly's own click event snaps to the nearest datum. With a mouse, a drag is Plotly's zoom. @param {View} view @param {PointerEvent} press */
function pick(view, press) {
  const { area, grid, geometry, spec } = view;
  if (!view.ready || !geometry || !holds(geometry.box, pixelUnder(area, press))) return;
  const sliding = press.pointerType === "touch" && spec.probes;
  follow(area, press, {
    move: (pixel) => sliding && probe(view, pixel),
    end(pixel, dragged) {
      if (dragged && !sliding) return;
      if (spec.probes) probe(view, pixel);
      if (spec.picks) grid.report("pick", geometry.locate(keptIn(geometry.box, pixel)));
    },
    cancel: () => grid.showProbe(null),
  });
}

/** A finger that sets off up or down scrolls the page instead. @param {View} view @param {SolidFigure} figure @param {PointerEvent} press */
function turn({ area, grid }, figure, press) {
  let [lastX, lastY] = pixelUnder(area, press);
  let turning = press.pointerType !== "touch";
  grid.showProbe(null);
  follow(area, press, {
    move([x, y]) {
      turning ||= Math.abs(x - lastX) > Math.abs(y - lastY);
      if (!turning) return;
      figure.turn((lastX - x) * DEGREES_A_PIXEL, (y - lastY) * DEGREES_A_PIXEL);
      [lastX, lastY] = [x, y];
    },
  });
}

/** Whether the key had a use here. @param {View} view @param {KeyboardEvent} event */
function useKey(view, { key, shiftKey }) {
  const { grid, geometry, figure } = view;
  const arrow = ARROW_KEYS[key];
  if (figure instanceof SolidFigure) {
    const degrees = TURNING_KEY_MOVE * DEGREES_A_PIXEL;
    if (arrow) figure.turn(-arrow[0] * degrees, arrow[1] * degrees);
    return Boolean(arrow);
  }
  const point = grid.pointOnShow();
  if (!geometry || !point) return false;
  if (arrow) {
    const [x, y] = keptIn(geometry.box, geometry.project(point[0], point[1] ?? 0));
    const move = shiftKey ? 1 : KEY_MOVE;
    probe(view, [x + arrow[0] * move, y + arrow[1] * move]);
  } else if (key === "Enter") grid.report("pick", point);
  return Boolean(arrow) || key === "Enter";
}
