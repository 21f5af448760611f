import { afterPaint, element } from "./dom.js";
import { Theme } from "./theme.js";
import { View } from "./view.js";

/** The grid of views. Alone, it shows still figures; a Player adds time to it. */
export class ViewGrid {
  /** @param {HTMLElement} root @param {Untyped} plotly @param {Reporter} report */
  constructor(root, plotly, report) {
    this.root = root;
    this.plotly = plotly;
    this.report = report;
    /** @type {Map<string, View>} */
    this.views = new Map();
    this.grid = element("div", "gd-grid");
    this.queue = Promise.resolve();
    this.waiting = false;
    this.resizes = new ResizeObserver(() => this.render());
    root.classList.add("gd");
    root.append(this.grid);
  }

  /** @param {Scene} scene */
  show({ views, words }) {
    const theme = new Theme(this.root);
    for (const [name, view] of this.views) {
      if (!views.some((spec) => spec.name === name)) this.remove(view);
    }
    for (const spec of views) {
      const view = this.views.get(spec.name) ?? new View(this.plotly, spec, theme, this.report);
      this.views.set(spec.name, view);
      view.describe(spec, words);
      this.resizes.observe(view.area);
    }
    const nodes = views.map((spec) => this.views.get(spec.name)?.root ?? "");
    if (nodes.some((node, index) => node !== this.grid.children[index])) this.grid.replaceChildren(...nodes);
    this.grid.dataset.views = String(views.length);
    return this.render();
  }

  /** Renders never overlap, and those asked for meanwhile become one. */
  render() {
    if (this.waiting) return this.queue;
    this.waiting = true;
    this.root.ariaBusy = "true";
    const next = async () => {
      this.waiting = false;
      const theme = new Theme(this.root);
      for (const view of this.views.values()) if (!view.solid) await view.render(theme);
      // The surface is the slow one: let the others show first.
      await afterPaint();
      for (const view of this.views.values()) if (view.solid) await view.render(theme);
      this.root.ariaBusy = String(this.waiting);
    };
    this.queue = this.queue.then(next).catch(reportError);
    return this.queue;
  }

  /** @param {Position[]} positions */
  draw(positions) {
    for (const view of this.views.values()) view.draw(positions);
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
