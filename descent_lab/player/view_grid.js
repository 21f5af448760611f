import { afterPaint, element } from "./dom.js";
import { anchor } from "./hands/anchor.js";
import { probeAt } from "./landscape.js";
import { Theme } from "./views/theme.js";
import { View } from "./views/view.js";

/** @param {Pose | null} one @param {Pose | null} other */
function isSamePose(one, other) {
  return one?.track === other?.track && one?.frame === other?.frame && one?.blend === other?.blend;
}

/** The grid of views. Alone, it shows still figures, with every track at its start. A Player adds time to it. */
export class ViewGrid {
  /** @param {HTMLElement} root @param {Untyped} plotly @param {Reporter} report */
  constructor(root, plotly, report) {
    this.root = root;
    this.plotly = plotly;
    this.report = report;
    /** @type {Scene | null} */
    this.scene = null;
    /** @type {Map<string, View>} */
    this.views = new Map();
    /** One for each track: null until it has begun. @type {(Pose | null)[]} */
    this.poses = [];
    /** The point of the landscape that the user is trying. @type {Pose | null} */
    this.probe = null;
    /** The name of the view that is shown alone. */
    this.enlarged = "";
    this.grid = element("div", "gd-grid");
    this.queue = Promise.resolve();
    this.waiting = false;
    this.flatViewsDrawn = false;
    this.held = false;
    this.resizes = new ResizeObserver(() => {
      if ([...this.views.values()].some((view) => view.resized)) this.render();
    });
    root.classList.add("gd");
    root.tabIndex = -1;
    root.append(this.grid);
    root.addEventListener("keydown", (event) => this.useKey(event));
    this.theme = new Theme(root);
  }

  get editing() {
    return [...this.views.values()].some((view) => view.editor.frozen);
  }

  /** While points are edited, nothing may move under the pointer. */
  holdStill() {
    const { grid, root } = this;
    if (this.editing === this.held) return;
    this.held = this.editing;
    const height = this.held ? `${grid.offsetHeight}px` : "";
    Object.assign(grid.style, { minHeight: height, maxHeight: height });
    root.classList.toggle("gd-held-still", this.held);
    if (this.held) anchor(root, () => this.held && root.isConnected);
  }

  /** @param {Scene} scene */
  show(scene) {
    const { views, tracks } = scene;
    if (scene.id !== this.scene?.id) this.setProbe(null);
    this.scene = scene;
    this.poses = tracks.map((track) => ({ track, frame: 0, blend: 0 }));
    for (const [name, view] of this.views) {
      if (!views.some((spec) => spec.name === name)) this.remove(view);
    }
    for (const spec of views) {
      const view = this.views.get(spec.name) ?? new View(this, spec);
      this.views.set(spec.name, view);
      view.describe(spec);
      this.resizes.observe(view.area);
    }
    const nodes = views.map((spec) => this.views.get(spec.name)?.root ?? "");
    if (nodes.some((node, index) => node !== this.grid.children[index])) this.grid.replaceChildren(...nodes);
    this.arrange();
    return this.render();
  }

  arrange() {
    if (!this.views.has(this.enlarged)) this.enlarged = "";
    this.grid.dataset.views = String(this.enlarged ? 1 : this.views.size);
    this.grid.classList.toggle("gd-enlarged", Boolean(this.enlarged));
    for (const [name, view] of this.views) {
      view.root.hidden = Boolean(this.enlarged) && name !== this.enlarged;
      view.showSize(name === this.enlarged, this.views.size === 1);
    }
  }

  /** Show a view alone, or if it is, show them all again. @param {View} view */
  enlarge({ spec }) {
    this.enlarged = this.enlarged ? "" : spec.name;
    this.arrange();
    this.render();
  }

  /** Renders never overlap, and those asked for meanwhile become one. */
  render() {
    this.holdStill();
    if (this.waiting) return this.queue;
    this.waiting = true;
    this.flatViewsDrawn = false;
    this.root.setAttribute("aria-busy", "true");
    const next = async () => {
      this.waiting = false;
      this.theme = new Theme(this.root);
      for (const view of this.views.values()) if (!view.spec.solid) await view.render();
      this.flatViewsDrawn = !this.waiting;
      // A 3D view is slow to build: let the others show first.
      const solids = [...this.views.values()].filter((view) => view.spec.solid);
      if (solids.some((view) => !view.figure)) await afterPaint();
      for (const view of solids) await view.render();
      this.root.setAttribute("aria-busy", String(this.waiting));
    };
    this.queue = this.queue.then(next).catch(reportError);
    return this.queue;
  }

  /** A slow step stands still for most of its time, and is not drawn again meanwhile. @param {(Pose | null)[]} poses */
  pose(poses) {
    const before = this.poses;
    this.poses = poses;
    if (poses.some((pose, index) => !isSamePose(pose, before[index]))) this.draw();
  }

  draw() {
    for (const view of this.views.values()) view.draw();
  }

  /** Show a point of the landscape in every view. @param {number[] | null} point */
  showProbe(point) {
    if (!point && !this.probe) return;
    this.setProbe(point);
    this.draw();
  }

  /** @param {number[] | null} given */
  setProbe(given) {
    const { scene, root } = this;
    const point = given?.slice(0, scene?.landscape?.symbols.length);
    this.probe = point && scene?.landscape ? probeAt(scene.landscape, point, scene.words) : null;
    if (this.probe) root.dataset.probe = String(point);
    else delete root.dataset.probe;
  }

  /** The probe's point, or else the first track's. */
  pointOnShow() {
    const pose = this.probe ?? this.poses[0];
    return pose?.track.path?.map((values) => values[pose.frame]);
  }

  /** @param {KeyboardEvent} event */
  useKey(event) {
    if (event.key === "z" && (event.ctrlKey || event.metaKey)) {
      for (const view of this.views.values()) if (view.editor.frozen) view.editor.undo();
    }
    const enlarged = this.views.get(this.enlarged);
    if (event.key !== "Escape") return;
    if (this.probe) this.showProbe(null);
    else if (enlarged) this.enlarge(enlarged);
  }

  /** @param {View} view */
  remove(view) {
    this.views.delete(view.spec.name);
    this.resizes.unobserve(view.area);
    this.queue = this.queue.then(() => view.destroy());
  }

  destroy() {
    for (const view of this.views.values()) this.remove(view);
  }
}
