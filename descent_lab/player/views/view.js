import { button, element, legendKey, setText, showIcon } from "../dom.js";
import { Editor } from "../hands/editor.js";
import { Handles } from "../hands/handles.js";
import { listenToHands } from "../hands/pointing.js";
import { Brush } from "../marks/brush.js";
import { drawMarks } from "../marks/draw.js";
import { labelBand } from "./band.js";
import { FlatFigure } from "./flat.js";
import { hasWebGl } from "./plotting.js";
import { SolidFigure } from "./solid.js";

/** @import { ViewGrid } from "../view_grid.js" */

/** One still Plotly figure, with a canvas above it for scenery and another for what moves. */
export class View {
  /** @param {ViewGrid} grid @param {ViewSpec} spec */
  constructor(grid, spec) {
    this.grid = grid;
    /** As it was sent, and then as the options have it. */
    this.given = spec;
    this.spec = spec;
    /** @type {Set<Option>} */
    this.options = new Set(["log"]);
    /** @type {FlatFigure | SolidFigure | null} */
    this.figure = null;
    /** Until the figure catches up with a new spec, the marks would stand on the old axes. */
    this.ready = false;
    this.renderedAt = { width: 0, height: 0 };

    this.title = element("strong");
    this.toggles = element("span", "gd-options");
    this.reset = button("gd-option", () => this.resetFigure());
    this.reset.hidden = true;
    this.enlarge = button("gd-enlarge", () => grid.enlarge(this));
    this.footer = element("footer");
    /** @type {Untyped} */
    this.plot = element("div", "gd-plot");
    this.scenery = element("canvas", "gd-scenery");
    this.canvas = element("canvas", "gd-overlay");
    this.area = element("div", "gd-area", this.plot, this.scenery, this.canvas);
    this.editor = new Editor(this);
    this.handles = new Handles(this);
    const header = element(
      "header",
      "",
      this.title,
      this.reset,
      this.editor.undoButton,
      this.toggles,
      this.enlarge,
    );
    this.root = element("div", "gd-view", header, this.area, this.footer);
    this.root.dataset.view = spec.name;
    listenToHands(this);
  }

  get theme() {
    return this.grid.theme;
  }

  get words() {
    return this.grid.scene?.words ?? {};
  }

  get resized() {
    const { area, renderedAt } = this;
    return area.clientWidth !== renderedAt.width || area.clientHeight !== renderedAt.height;
  }

  /** Null until there is a figure to go by. */
  get geometry() {
    return this.figure && this.plot.on ? this.figure.geometry() : null;
  }

  /** Take a new spec, and write the words around the figure. @param {ViewSpec} given */
  describe(given) {
    const { words, options } = this;
    // Without WebGL, a plane gives way to its flat picture.
    const flatOnly = "predicted" in given.variants && !hasWebGl();
    if (flatOnly) options.add("predicted");
    this.given = given;
    this.spec = Object.assign({}, given, ...[...options].map((option) => given.variants[option]));
    this.ready = false;
    this.editor.take(this.spec);

    const { title, note, solid, probes } = this.spec;
    this.title.textContent = title;
    this.reset.textContent = words.reset;
    this.offer(given.options.filter((option) => !(flatOnly && option === "predicted")));
    this.root.classList.toggle("gd-solid", Boolean(solid));
    this.root.classList.toggle("gd-probing", Boolean(probes));
    setAttributes(this.plot, { role: "img", "aria-label": `${title}. ${note}` });
    const help = solid ? words.turning : probes ? words.probing : null;
    setAttributes(this.area, {
      role: help && "application",
      tabindex: help && "0",
      "aria-label": help && `${title}. ${help}`,
    });
    this.writeFooter();
  }

  writeFooter() {
    const { keys, note, hint } = this.spec;
    const said = [
      element("span", "gd-note", note),
      " ",
      element("span", "gd-hint", this.editor.hint ?? hint),
    ];
    this.footer.replaceChildren(...(this.editor.frozen ? [] : keys.map(legendKey)), ...said);
  }

  /** @param {boolean} enlarged @param {boolean} alone */
  showSize(enlarged, alone) {
    const action = enlarged ? "shrink" : "enlarge";
    showIcon(this.enlarge, action, this.words[action]);
    this.enlarge.hidden = alone;
  }

  /** The buttons stay while the options do, and so does the focus. @param {Option[]} options */
  offer(options) {
    if (this.toggles.dataset.options !== options.join()) {
      this.toggles.dataset.options = options.join();
      this.toggles.replaceChildren(...options.map((option) => button("gd-option", () => this.flip(option))));
    }
    options.forEach((option, index) => {
      const node = this.toggles.children[index];
      if (node.textContent !== this.words[option]) node.textContent = this.words[option];
      node.setAttribute("aria-pressed", String(this.options.has(option)));
    });
  }

  /** @param {Option} option */
  flip(option) {
    if (!this.options.delete(option)) this.options.add(option);
    this.describe(this.given);
    this.grid.render();
  }

  resetFigure() {
    this.figure?.reset();
    this.grid.render();
  }

  /** Bring the figure up to date. */
  async render() {
    const { spec } = this;
    const { clientWidth: width, clientHeight: height } = this.area;
    this.renderedAt = { width, height };
    if (spec.solid && !hasWebGl()) {
      this.plot.replaceChildren(element("p", "gd-absent", this.words.no_webgl));
      setAttributes(this.plot, { role: null, "aria-label": null });
      return;
    }
    this.ready = false;
    if (!width || !height) return;
    const Kind = spec.solid ? SolidFigure : FlatFigure;
    if (!(this.figure instanceof Kind)) {
      this.figure?.destroy();
      this.figure = new Kind(this);
    }
    await this.figure.render(width, height);
    const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
    for (const canvas of [this.scenery, this.canvas]) {
      if (canvas.width !== across || canvas.height !== down)
        Object.assign(canvas, { width: across, height: down });
    }
    this.ready = spec === this.spec;
    this.redraw();
  }

  /** After the figure has been changed, zoomed or turned. */
  redraw() {
    if (!this.ready || !this.figure) return;
    this.reset.hidden = !this.figure.moved;
    this.figure.drawScenery(new Brush(this.scenery, this.theme));
    this.draw();
  }

  draw() {
    const { geometry, options } = this;
    if (!this.ready || !geometry) return;
    const { poses, probe, scene } = this.grid;
    const brush = new Brush(this.canvas, this.theme);
    this.editor.draw(brush, geometry);
    const easel = { brush, geometry, options, landscape: scene?.landscape, tracks: poses.length };
    drawMarks(easel, this.spec.marks, poses, probe);
    const bands = this.figure instanceof FlatFigure ? this.figure.bands : [];
    for (const band of bands) labelBand(brush, geometry, band, this.words.not_to_scale);
    this.handles.place(geometry, probe ?? poses[0]);
    // In the title's place, a probe's θ covers nothing.
    const reading = this.spec.probes && !this.spec.solid ? probe?.track.readouts[0] : undefined;
    setText(this.title, reading ?? this.spec.title);
    this.title.classList.toggle("gd-probed", Boolean(reading));
  }

  destroy() {
    this.ready = false;
    this.editor.stop();
    this.figure?.destroy();
    this.root.remove();
  }
}

/** @param {Element} node @param {Record<string, string | null>} attributes null removes one */
function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
}
