import { distance } from "../marks/brush.js";

const CLICK_SLACK = 5;

/** @type {Record<string, Pixel>} */
export const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {HTMLElement} area @param {PointerEvent} event @returns {Pixel} */
export function pixelUnder(area, event) {
  const { left, top } = area.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/**
 * Follow a press to its end. Plotly covers the page during one, hence the window.
 * @param {HTMLElement} area @param {PointerEvent} press
 * @param {object} listener
 * @param {(pixel: Pixel) => void} [listener.move] once it has become a drag
 * @param {(pixel: Pixel, dragged: boolean) => void} [listener.end]
 * @param {() => void} [listener.cancel] when the browser takes a touch over, to scroll
 */
export function follow(area, press, { move, end, cancel }) {
  const from = pixelUnder(area, press);
  const listening = new AbortController();
  let dragged = false;
  /** @param {"pointermove" | "pointerup" | "pointercancel"} type @param {(pixel: Pixel) => void} action */
  const on = (type, action) => {
    /** @param {PointerEvent} event */
    const listener = (event) => {
      if (event.pointerId !== press.pointerId) return;
      if (type !== "pointermove") listening.abort();
      const pixel = pixelUnder(area, event);
      dragged ||= distance(from, pixel) > CLICK_SLACK;
      action(pixel);
    };
    window.addEventListener(type, listener, { signal: listening.signal });
  };
  on("pointermove", (pixel) => dragged && move?.(pixel));
  on("pointerup", (pixel) => end?.(pixel, dragged));
  on("pointercancel", () => cancel?.());
}
