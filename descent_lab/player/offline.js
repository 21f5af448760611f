// The player in an exported page or a notebook's cell.
import { measureHeadroom } from "./dom.js";
import { Player } from "./player.js";
import { unpack } from "./unpack.js";
import { ViewGrid } from "./view_grid.js";

/** @param {HTMLElement} root @param {PackedScene} packed */
export function play(root, packed) {
  const scene = unpack(packed);
  const shown = new (scene.timeline ? Player : ViewGrid)(root, window.Plotly, () => {});
  // A lesson keeps its answer folded away until it is asked for.
  const fold = root.closest("details");
  if (!fold) measureHeadroom(root);
  shown.show(scene);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => shown.show(scene));
  fold?.addEventListener("toggle", () => {
    fold.scrollIntoView();
    if (shown instanceof Player) shown.begin();
  });
  const note = root.nextElementSibling;
  if (shown instanceof Player && note?.matches(".gd-other-rate")) followDial(shown, scene, note);
  if (document.body.matches(".gd-cell") && frameElement) fitFrame(/** @type {HTMLElement} */ (frameElement));
}

/**
 * A page's text cannot follow the dial, so a note says when they part, and leads back.
 * @param {Player} player @param {Scene} scene @param {Element} note
 */
function followDial(player, scene, note) {
  const update = () => note.toggleAttribute("hidden", !player.previewing);
  new MutationObserver(update).observe(player.root, { attributeFilter: ["data-rate"] });
  note.querySelector("button")?.addEventListener("click", () => {
    player.dial.show(scene);
    player.preview(null);
    player.dial.input.focus();
  });
}

/** A notebook's frame grows to hold the page. @param {HTMLElement} frame */
function fitFrame(frame) {
  const fit = () => {
    if (document.body.offsetHeight) frame.style.height = `${document.body.offsetHeight}px`;
  };
  // On the next frame, since a new height resizes what is being observed.
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(document.body);
}
