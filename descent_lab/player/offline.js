// The player in an exported page. Each [data-scene] element holds its scene in a JSON script.
import { Player } from "./player.js";
import { unpack } from "./unpack.js";

for (const root of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-scene]"))) {
  const scene = unpack(JSON.parse(root.querySelector("script")?.textContent ?? ""));
  const player = new Player(root, window.Plotly, () => {});
  player.show(scene);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => player.show(scene));
  // A lesson keeps its answer folded away until it is asked for.
  root.closest("details")?.addEventListener("toggle", () => player.begin());
}
