// The player in an exported page or a notebook's cell. Each [data-scene] element holds its scene, compressed.
import { element } from "./dom.js";
import { Player } from "./player.js";
import { unpack } from "./unpack.js";

/** The inverse of `_compressed` in descent_lab/exports/page.py. @param {Element} holder */
function decompress(holder) {
  const text = atob(holder.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

/** @param {HTMLElement} root */
async function play(root) {
  const scene = unpack(JSON.parse(await decompress(root)));
  const player = new Player(root, window.Plotly, () => {});
  player.show(scene);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => player.show(scene));
  // A lesson keeps its answer folded away until it is asked for.
  root.closest("details")?.addEventListener("toggle", () => player.begin());
}

/** A notebook's frame grows to hold the page. @param {HTMLElement} frame */
function fitFrame(frame) {
  const fit = () => {
    if (document.body.offsetHeight) frame.style.height = `${document.body.offsetHeight}px`;
  };
  // On the next frame, since a new height resizes what is being observed.
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(document.body);
}

if (document.body.matches(".gd-cell") && frameElement) fitFrame(/** @type {HTMLElement} */ (frameElement));
// The pages of a gallery share one plotly.js, and so hold none.
const plotly = document.getElementById("plotly");
if (plotly) document.head.append(element("script", "", await decompress(plotly)));
for (const root of document.querySelectorAll("[data-scene]")) play(/** @type {HTMLElement} */ (root));
