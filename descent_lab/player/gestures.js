import { flatGeometry } from "./plotly_private.js";

const CLICK_SLACK = 5;
const GRAB_DISTANCE = 12;

/** @param {HTMLElement} plot @param {PointerEvent} event @returns {Pixel} */
function pixelUnder(plot, event) {
  const { left, top } = plot.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @param {Pixel} one @param {Pixel} other */
function distance(one, other) {
  return Math.hypot(one[0] - other[0], one[1] - other[1]);
}

/**
 * Follow a press inside the plotting area to its end. Plotly covers the page during one, hence the window.
 * @param {HTMLElement} plot @param {PointerEvent} press
 * @param {{move?: (point: number[]) => void, end: (point: number[], dragged: boolean) => void}} listener
 */
function follow(plot, press, { move, end }) {
  const { box, locate } = flatGeometry(plot);
  const from = pixelUnder(plot, press);
  const [x, y] = [from[0] - box.left, from[1] - box.top];
  if (press.button !== 0 || x < 0 || y < 0 || x > box.width || y > box.height) return;
  const listening = new AbortController();
  const { signal } = listening;
  let dragged = false;
  /** @param {PointerEvent} event */
  const moved = (event) => {
    dragged ||= distance(from, pixelUnder(plot, event)) > CLICK_SLACK;
    if (dragged) move?.(locate(pixelUnder(plot, event)));
  };
  /** @param {PointerEvent} event */
  const released = (event) => {
    listening.abort();
    end(locate(pixelUnder(plot, event)), dragged);
  };
  window.addEventListener("pointermove", moved, { signal });
  window.addEventListener("pointerup", released, { signal });
  window.addEventListener("pointercancel", () => listening.abort(), { signal });
}

/**
 * Report a click as a point. Plotly's own click event snaps to the nearest datum.
 * @param {HTMLElement} plot @param {PointerEvent} press @param {Reporter} report
 */
export function pickPoint(plot, press, report) {
  follow(plot, press, { end: (point, dragged) => dragged || report("pick", point) });
}

/**
 * Add a point with a click, move one with a drag, or delete one with a click on it.
 * @param {Untyped} plotly @param {Untyped} plot its first trace holds the points
 * @param {PointerEvent} press @param {Reporter} report
 */
export function editPoints(plotly, plot, press, report) {
  press.stopPropagation();
  const { project } = flatGeometry(plot);
  /** @type {number[][]} */
  const points = Array.from(plot.data[0].x, (x, row) => [x, plot.data[0].y[row]]);
  const distances = points.map(([x, y]) => distance(project(x, y), pixelUnder(plot, press)));
  const nearest = Math.min(...distances);
  const held = nearest < GRAB_DISTANCE ? distances.indexOf(nearest) : -1;
  const show = () => plotly.restyle(plot, { x: [points.map(([x]) => x)], y: [points.map(([, y]) => y)] }, 0);
  follow(plot, press, {
    move(point) {
      if (held < 0) return;
      points[held] = point;
      show();
    },
    end(point, dragged) {
      if (held < 0) points.push(point);
      else if (!dragged && points.length > 2) points.splice(held, 1);
      show();
      report("points", points);
    },
  });
}
