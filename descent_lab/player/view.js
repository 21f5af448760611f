import { button, element, legendKey } from "./dom.js";
import { editPoints, pickPoint } from "./gestures.js";
import { drawMark } from "./marks.js";
import { flatGeometry, solidScene } from "./plotly_private.js";

/** @import { Theme } from "./theme.js" */

const PLOTLY_CONFIG = {
  displayModeBar: false,
  doubleClick: false,
  scrollZoom: false,
  showAxisDragHandles: false,
  showTips: false,
  typesetMath: false,
};

const SCENE_SHAPE = 1.95;
const SCENE_HEIGHT = 270;

/** Outlives any one view, so that the surface keeps its camera from page to page. @type {Untyped} */
let turnedCamera = null;
/** @type {boolean | undefined} */
let webGlWorks;

function hasWebGl() {
  if (webGlWorks === undefined) {
    const context = element("canvas").getContext("webgl");
    webGlWorks = Boolean(context);
    releaseContext(context);
  }
  return webGlWorks;
}

/** A browser allows only a few at once, and is slow to collect them. @param {WebGLRenderingContext | null} [context] */
function releaseContext(context) {
  context?.getExtension("WEBGL_lose_context")?.loseContext();
}

/** One still Plotly figure, with a canvas above it for what moves. */
export class View {
  /** @param {Untyped} plotly @param {ViewSpec} spec @param {Theme} theme @param {Reporter} report */
  constructor(plotly, spec, theme, report) {
    this.plotly = plotly;
    this.spec = spec;
    this.theme = theme;
    /** @type {Words} */
    this.words = {};
    /** @type {Set<Option>} */
    this.options = new Set(["log"]);
    /** @type {Position[]} */
    this.positions = [];
    /** What Plotly was last asked to draw. */
    this.plotted = "";
    this.ready = false;

    this.header = element("header");
    this.footer = element("footer");
    this.reset = button("gd-option", () => this.resetView());
    /** @type {Untyped} */
    this.plot = element("div", "gd-plot");
    this.plot.role = "img";
    this.canvas = element("canvas", "gd-overlay");
    this.area = element("div", "gd-area", this.plot, this.canvas);
    this.root = element("div", "gd-view", this.header, this.area, this.footer);
    this.root.dataset.view = spec.name;

    /** @param {PointerEvent} press */
    const pressed = (press) => {
      if (this.editing) editPoints(plotly, this.plot, press, report);
      else if (this.spec.picks && this.ready) pickPoint(this.plot, press, report);
    };
    this.area.addEventListener("pointerdown", pressed, { capture: true });
  }

  get solid() {
    return "scene" in this.spec.figure.layout;
  }

  get editing() {
    return this.options.has("edit") && this.spec.options.includes("edit");
  }

  /** Take a new spec, and write the words around the figure. @param {ViewSpec} spec @param {Words} words */
  describe(spec, words) {
    const before = this.spec;
    this.spec = spec;
    this.words = words;
    // Until the figure catches up, the new marks would stand on the old axes.
    this.ready &&= spec.signature === before.signature;
    this.positions = [];
    this.plot.ariaLabel = `${spec.title}. ${spec.note}`;
    this.reset.textContent = words.reset;
    const toggles = spec.options.map((option) => this.toggle(option));
    this.header.replaceChildren(element("strong", "", spec.title), this.reset, ...toggles);
    this.writeFooter();
  }

  writeFooter() {
    const { keys, note, hint } = this.spec;
    const words = [
      element("span", "gd-note", note),
      " ",
      element("span", "", this.editing ? this.words.editing : hint),
    ];
    this.footer.replaceChildren(...keys.map(legendKey), ...words);
    this.area.classList.toggle("gd-editing", this.editing);
  }

  /** @param {Option} option */
  toggle(option) {
    const flip = () => {
      if (!this.options.delete(option)) this.options.add(option);
      node.ariaPressed = String(this.options.has(option));
      this.writeFooter();
      this.render(this.theme);
    };
    const node = button("gd-option", flip, this.words[option]);
    node.ariaPressed = String(this.options.has(option));
    return node;
  }

  resetView() {
    if (this.solid) turnedCamera = null;
    this.plotted = "";
    this.render(this.theme);
  }

  /** Bring the figure up to date. Plotly is left alone if nothing it draws has changed. @param {Theme} theme */
  async render(theme) {
    this.theme = theme;
    if (this.solid && !hasWebGl()) {
      this.plot.replaceChildren(element("p", "gd-absent", this.words.no_webgl));
      this.plot.role = null;
      this.plot.ariaLabel = null;
      this.reset.hidden = true;
      return;
    }
    const { clientWidth: width, clientHeight: height } = this.area;
    const linear = this.spec.linear_axis && !this.options.has("log");
    const wanted = [this.spec.signature, theme.signature, width, height, linear, this.editing].join();
    if (width && height && wanted !== this.plotted) {
      this.plotted = wanted;
      const figure = theme.dress({
        data: this.spec.figure.data,
        layout: {
          ...this.spec.figure.layout,
          width,
          height,
          ...(linear && { yaxis: this.spec.linear_axis }),
        },
      });
      await this.plotFigure(figure);
    }
    this.ready = Boolean(this.plotted);
    this.draw(this.positions);
  }

  /** @param {ViewSpec["figure"]} figure */
  async plotFigure({ data, layout }) {
    if (this.solid) {
      const { scene } = layout;
      this.noteCamera();
      scene.camera = turnedCamera ?? scene.camera;
      // Plotly fits a scene to the height alone and its labels to nothing, so small views need a smaller box.
      const shrink = Math.min(1, layout.width / layout.height / SCENE_SHAPE, layout.height / SCENE_HEIGHT);
      for (const axis of "xy") scene.aspectratio[axis] *= shrink;
    } else if (this.editing || matchMedia("(pointer: coarse)").matches) {
      // On a touch screen, a drag across a flat figure has to scroll the page.
      layout.dragmode = false;
    }
    this.reset.hidden = !(this.solid && turnedCamera);
    this.canvas.width = Math.round(layout.width * devicePixelRatio);
    this.canvas.height = Math.round(layout.height * devicePixelRatio);
    const first = !this.plot.on;
    await this.plotly.react(this.plot, data, layout, PLOTLY_CONFIG);
    solidScene(this.plot)?.onRender(() => this.draw(this.positions));
    if (!first) return;
    this.plot.on("plotly_relayouting", () => this.moved());
    this.plot.on("plotly_relayout", () => this.moved());
  }

  /** The camera glides on after a drag ends, so read it again when it is needed. */
  noteCamera() {
    if (turnedCamera) turnedCamera = solidScene(this.plot)?.camera() ?? turnedCamera;
  }

  /** The user has zoomed or turned the figure. */
  moved() {
    turnedCamera = solidScene(this.plot)?.camera() ?? turnedCamera;
    this.reset.hidden = false;
    this.draw(this.positions);
  }

  /** @param {Position[]} positions one for each track */
  draw(positions) {
    this.positions = positions;
    if (!this.ready || !positions.length) return;
    const context = this.canvas.getContext("2d");
    const geometry = this.solid ? solidScene(this.plot)?.geometry() : flatGeometry(this.plot);
    if (!context || !geometry) return;
    const { box, project } = geometry;
    const { theme, options } = this;
    const size = theme.size / 14;
    // A dot on the edge of the frame should still be whole.
    const rim = 7 * size;
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.rect(box.left - rim, box.top - rim, box.width + 2 * rim, box.height + 2 * rim);
    context.clip();
    const brush = { context, project, box, size, options, color: theme.color.bind(theme) };
    for (const mark of this.spec.marks) drawMark(brush, mark, positions[mark.track]);
  }

  destroy() {
    const context = solidScene(this.plot)?.context;
    this.noteCamera();
    this.ready = false;
    this.plotly.purge(this.plot);
    releaseContext(context);
    this.root.remove();
  }
}
