import { element } from "../dom.js";
import { minus, moved } from "../landscape.js";
import { holds, keptIn } from "../marks/brush.js";
import { fitted } from "../marks/fits.js";
import { ARROW_KEYS, follow, pixelUnder } from "./press.js";

/** @import { View } from "../views/view.js" */

const KEY_MOVE = 6;

/** The handles on the fitted line. Moving one moves a probe over the landscape, and letting go starts there. */
export class Handles {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    /** The line's height at each handle, as last drawn. @type {Vector} */
    this.heights = [];
    this.nodes = [0, 1].map((index) => {
      const node = Object.assign(element("button", "gd-handle"), { type: "button", hidden: true });
      node.onpointerdown = (press) => this.drag(index, press);
      node.onkeydown = (event) => this.useKey(index, event);
      node.onblur = () => view.grid.showProbe(null);
      return node;
    });
    view.area.append(...this.nodes);
  }

  /** @param {Event} event */
  owns({ target }) {
    return this.nodes.some((node) => node === target);
  }

  /** A handle waits at the edge for a line that is out of sight, unless it has diverged. @param {Geometry} geometry @param {Pose | null} pose */
  place(geometry, pose) {
    const { spec, editor, words, grid } = this.view;
    const handles = pose?.track.weights && !editor.frozen ? spec.handles : null;
    if (handles && pose) this.heights = fitted(handles.basis, pose);
    const pixels = Array.from(handles?.x ?? [], (x, index) => geometry.project(x, this.heights[index]));
    const gone = pose?.track.diverges && !pixels.some((pixel) => holds(geometry.box, pixel));
    this.nodes.forEach((node, index) => {
      // A zoom can leave a handle's place to one side of the view.
      const hidden =
        Boolean(gone) || !pixels[index] || !holds(geometry.box, [pixels[index][0], geometry.box.top]);
      if (node.hidden !== hidden) node.hidden = hidden;
      if (hidden) return;
      const [x, y] = keptIn(geometry.box, pixels[index]);
      node.classList.toggle("gd-shy", !grid.scene?.interactive);
      node.style.transform = `translate(${x}px, ${y}px)`;
      node.classList.toggle("gd-held", pose?.standIn === "probe");
      if (node.title !== words.handle) node.title = words.handle;
    });
  }

  /** Where a handle stands. @param {number} index */
  topOf(index) {
    const { geometry, spec } = this.view;
    if (!geometry || !spec.handles) return 0;
    return keptIn(geometry.box, geometry.project(spec.handles.x[index], this.heights[index]))[1];
  }

  /** The other handle stays where it is. @param {number} index @param {number} top */
  moveTo(index, top) {
    const { geometry, spec, grid } = this.view;
    const landscape = grid.scene?.landscape;
    if (!geometry || !spec.handles || !landscape) return;
    const heights = Array.from(this.heights, (height, other) => {
      if (this.nodes[other].hidden) return height;
      return geometry.locate(keptIn(geometry.box, [0, other === index ? top : this.topOf(other)]))?.[1] ?? 0;
    });
    this.heights = heights;
    grid.showProbe(moved(landscape.minimum, minus(heights, spec.handles.exact), spec.handles.moves));
  }

  /** @param {number} index @param {PointerEvent} press */
  drag(index, press) {
    if (press.button !== 0) return;
    const { area, grid } = this.view;
    const grip = this.topOf(index) - pixelUnder(area, press)[1];
    // Taking the focus would take the arrow keys from the transport.
    press.preventDefault();
    this.moveTo(index, this.topOf(index));
    follow(area, press, {
      move: ([, y]) => this.moveTo(index, y + grip),
      end: (_, dragged) => (dragged ? grid.report("pick", grid.pointOnShow()) : grid.showProbe(null)),
      cancel: () => grid.showProbe(null),
    });
  }

  /** @param {number} index @param {KeyboardEvent} event */
  useKey(index, event) {
    const { grid } = this.view;
    const down = ARROW_KEYS[event.key]?.[1];
    if (down) this.moveTo(index, this.topOf(index) + down * (event.shiftKey ? 1 : KEY_MOVE));
    else if (event.key === "Enter") grid.report("pick", grid.pointOnShow());
    else return;
    event.preventDefault();
  }
}
