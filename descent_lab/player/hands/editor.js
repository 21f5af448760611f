import { button } from "../dom.js";
import { distance, holds, keptIn } from "../marks/brush.js";
import { recall, remember } from "./memory.js";
import { follow, pixelUnder } from "./press.js";

/** @import { Brush } from "../marks/brush.js" */
/** @import { View } from "../views/view.js" */

const GRAB_DISTANCE = { mouse: 9, touch: 20 };
const FEWEST_POINTS = 2;
// A report that the host has not answered by now may have been overtaken by another.
const PATIENCE = 2500;
const MOST_REPEATS = 3;

/** No more digits than a pixel's worth. @param {number} value @param {number} pixel what one is worth */
function rounded(value, pixel) {
  const decimals = 1 - Math.floor(Math.log10(Math.abs(pixel)));
  return Number(decimals > 0 ? value.toFixed(Math.min(100, decimals)) : value.toFixed(0));
}

/**
 * The point editor. It holds the points itself and always reports them all, so a slow answer loses no click.
 */
export class Editor {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    /** While editing, the spec whose axes stay put. @type {ViewSpec | null} */
    this.frozen = null;
    /** @type {number[][]} */
    this.points = [];
    /** The points before each edit. @type {number[][][]} */
    this.history = [];
    /** The lists that the host may still come back with, as JSON. The last is the one awaited. @type {string[]} */
    this.underWay = [];
    this.holding = false;
    this.repeating = 0;
    this.undoButton = button("gd-option", () => this.undo());
    // A touch on a point drags it. Anywhere else, it may scroll the page.
    view.area.addEventListener("touchstart", (touch) => this.holding && touch.preventDefault(), {
      passive: false,
    });
  }

  get full() {
    return this.points.length >= (this.view.spec.editable?.most ?? 0);
  }

  get hint() {
    const { words, spec } = this.view;
    if (!this.frozen) return null;
    return this.full ? words.full.replace("{most}", String(spec.editable?.most)) : words.editing;
  }

  /** @param {ViewSpec} spec */
  take(spec) {
    const { editable } = spec;
    const points = Array.from(editable?.x ?? [], (x, row) => [x, editable?.y[row] ?? 0]);
    const [theirs, ours] = [points, this.points].map((list) => JSON.stringify(list));
    if (theirs === ours) this.stop();
    else if (!this.underWay.includes(theirs) && !this.holding) {
      // Other data altogether.
      this.stop();
      Object.assign(this, { points, history: editable ? recall(theirs) : [], frozen: null });
    }
    this.frozen = editable && this.view.options.has("edit") ? (this.frozen ?? spec) : null;
    this.view.area.classList.toggle("gd-editing", Boolean(this.frozen));
    this.showUndo();
  }

  showUndo() {
    this.undoButton.textContent = this.view.words.undo;
    this.undoButton.hidden = !this.frozen;
    this.undoButton.disabled = !this.history.length;
  }

  /** Add a point with a click, move one with a drag, or delete one with a click on it. @param {PointerEvent} press */
  press(press) {
    const { area, geometry } = this.view;
    const from = pixelUnder(area, press);
    if (!geometry || !holds(geometry.box, from)) return;
    press.stopPropagation();
    const before = this.points;
    const distances = before.map(([x, y]) => distance(geometry.project(x, y), from));
    const nearest = Math.min(...distances);
    const held = distances.indexOf(nearest);
    this.holding = nearest < GRAB_DISTANCE[press.pointerType === "touch" ? "touch" : "mouse"];
    /** @param {Pixel} pixel */
    const pointAt = (pixel) => {
      const [x, y] = keptIn(geometry.scaled, pixel);
      const [point, next] = [geometry.locate([x, y]) ?? [], geometry.locate([x + 1, y - 1]) ?? []];
      return point.map((value, axis) => rounded(value, next[axis] - value));
    };
    /** @param {number[][]} points */
    const show = (points) => {
      this.points = points;
      this.view.draw();
    };
    follow(area, press, {
      move: (pixel) => this.holding && show(before.with(held, pointAt(pixel))),
      end: (pixel, dragged) => {
        if (this.holding && dragged) show(before.with(held, pointAt(pixel)));
        else if (this.holding && before.length > FEWEST_POINTS) show(before.toSpliced(held, 1));
        else if (!this.holding && !dragged && !this.full && holds(geometry.scaled, pixel))
          show([...before, pointAt(pixel)]);
        this.holding = false;
        if (this.points === before) return;
        this.history.push(before);
        this.send(before);
      },
      cancel: () => {
        this.holding = false;
        show(before);
      },
    });
  }

  undo() {
    const [before, earlier] = [this.points, this.history.pop()];
    if (!earlier) return;
    this.points = earlier;
    this.view.draw();
    this.send(before);
  }

  /** @param {number[][]} before */
  send(before, repeats = MOST_REPEATS) {
    clearTimeout(this.repeating);
    this.underWay.push(JSON.stringify(before));
    this.view.grid.report("points", this.points);
    remember(JSON.stringify(this.points), this.history);
    if (repeats) this.repeating = setTimeout(() => this.send(before, repeats - 1), PATIENCE);
    this.showUndo();
    this.view.writeFooter();
  }

  /** Stop waiting for the host. */
  stop() {
    clearTimeout(this.repeating);
    this.underWay = [];
  }

  /** @param {Brush} brush @param {Geometry} geometry */
  draw(brush, { project }) {
    if (!this.frozen) return;
    const pixels = this.points.map(([x, y]) => project(x, y));
    brush.using("var(--gd-points)", () => brush.dots(pixels, 4), 0.85);
  }
}
