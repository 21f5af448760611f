// The player in an exported page or a notebook's cell.
import { Player } from "./player.js";
import { unpack } from "./unpack.js";

/** @param {HTMLElement} root @param {PackedScene} packed */
export function play(root, packed) {
  const scene = unpack(packed);
  const player = new Player(root, window.Plotly, () => {});
  player.show(scene);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => player.show(scene));
  // A lesson keeps its answer folded away until it is asked for.
  root.closest("details")?.addEventListener("toggle", () => player.begin());
  if (document.body.matches(".gd-cell") && frameElement) fitFrame(/** @type {HTMLElement} */ (frameElement));
}

/** A notebook's frame grows to hold the page. @param {HTMLElement} frame */
function fitFrame(frame) {
  const fit = () => {
    if (document.body.offsetHeight) frame.style.height = `${document.body.offsetHeight}px`;
  };
  // On the next frame, since a new height resizes what is being observed.
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(document.body);
}
