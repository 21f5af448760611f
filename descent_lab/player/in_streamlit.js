// The player as a Streamlit component. This runs again on each change of data or theme.
import { element, measureHeadroom } from "./dom.js";
import { Player } from "./player.js";
import { loadPlotly } from "./plotly_loading.js";
import { unpack } from "./unpack.js";
import { ViewGrid } from "./view_grid.js";

/** @typedef {{shown?: Player | ViewGrid, tell: Reporter, packed: PackedScene, signature: string}} Mount */
/** @type {WeakMap<HTMLElement, Mount>} */
const mounts = new WeakMap();

/**
 * @param {object} component
 * @param {HTMLElement} component.parentElement
 * @param {{scene: PackedScene, plotly: string, waiting: string, events: string[]}} component.data
 * @param {Reporter} component.setTriggerValue
 */
export function mountPlayer({ parentElement, data, setTriggerValue }) {
  /** @type {Reporter} */
  const tell = (event, value) => data.events.includes(event) && setTriggerValue(event, value);
  const latest = { tell, packed: data.scene };
  const mount = mounts.get(parentElement) ?? { ...latest, signature: "" };
  mounts.set(parentElement, Object.assign(mount, latest));
  const sayWaiting = () => parentElement.replaceChildren(element("p", "gd-aside", data.waiting));
  loadPlotly(data.plotly, sayWaiting).then((plotly) => {
    if (!mounts.has(parentElement)) return;
    if (!mount.shown) {
      const root = element("div");
      parentElement.replaceChildren(root);
      const Shown = mount.packed.timeline ? Player : ViewGrid;
      mount.shown = new Shown(root, plotly, (event, value) => mount.tell(event, value));
    }
    const { root } = mount.shown;
    measureHeadroom(root);
    const signature = JSON.stringify({ ...mount.packed, arrays: getComputedStyle(root).color });
    if (signature !== mount.signature) mount.shown.show(unpack(mount.packed));
    mount.signature = signature;
  });
  // Streamlit also cleans up after a call that newer data has overtaken, while the player is still wanted.
  return () =>
    setTimeout(() => {
      if (parentElement.isConnected || !mounts.delete(parentElement)) return;
      mount.shown?.destroy();
    });
}
