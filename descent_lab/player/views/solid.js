import { Camera } from "./camera.js";
import { solidScene } from "./plotly_private.js";
import { PLOTLY_CONFIG, releaseContext } from "./plotting.js";
import { drawScenery } from "./scenery.js";

/** @import { Brush } from "../marks/brush.js" */
/** @import { View } from "./view.js" */

const ELEVATIONS = { lowest: 2, highest: 88 };
// A view that is taller than this for its width has height to spare, and is seen from higher up.
const USUAL_SHAPE = 0.58;
const MOST_LIFT = 10;
// Plotly builds a scene again when its size changes, so its picture runs this far past the view's edges.
const SPARE = 64;

/** How far each view has been turned, by its name. It outlives them, and so a change of page. @type {Map<string, Angles>} */
const turns = new Map();

/** A 3D figure. Plotly draws its surface or its points. */
export class SolidFigure {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.plotted = "";
    this.looked = "";
    this.box = { left: 0, top: 0, width: 1, height: 1 };
    this.solid = /** @type {Solid} */ (view.spec.solid);
    this.camera = this.aim();
    this.picture = { width: 0, height: 0 };
  }

  get moved() {
    return turns.has(this.view.spec.name);
  }

  /** From where the solid is seen until it is turned. */
  get home() {
    const { azimuth, elevation } = this.solid.camera;
    const spare = this.box.height / this.box.width - USUAL_SHAPE;
    return { azimuth, elevation: elevation + Math.max(0, Math.min(MOST_LIFT, 80 * spare)) };
  }

  get angles() {
    const { azimuth, elevation } = this.home;
    const turn = turns.get(this.view.spec.name) ?? { azimuth: 0, elevation: 0 };
    const tilt = Math.max(ELEVATIONS.lowest, Math.min(ELEVATIONS.highest, elevation + turn.elevation));
    return { azimuth: azimuth + turn.azimuth, elevation: tilt };
  }

  aim() {
    return new Camera(this.solid, this.angles, this.box, this.view.theme.smallSize);
  }

  /** Every closed bowl is the same mesh, so a new one needs only new proportions. @param {number} width @param {number} height */
  async render(width, height) {
    const { plot, spec, theme, grid } = this.view;
    this.box = { left: 0, top: 0, width, height };
    this.solid = spec.solid ?? this.solid;
    this.camera = this.aim();
    const fits = (/** @type {"width" | "height"} */ side) =>
      this.box[side] <= this.picture[side] && this.picture[side] <= 2 * this.box[side];
    if (!fits("width") || !fits("height")) this.picture = { width: width + SPARE, height: height + SPARE };
    const wanted = [spec.figure.signature, theme.signature, this.picture.width, this.picture.height].join();
    if (wanted === this.plotted) return this.look();
    this.plotted = wanted;
    const { data, layout } = theme.dress({
      ...spec.figure,
      layout: { ...spec.figure.layout, ...this.picture },
    });
    const viewport = this.camera.viewport(this.picture);
    this.looked = JSON.stringify(viewport);
    Object.assign(layout.scene, viewport);
    await grid.plotly.react(plot, data, layout, PLOTLY_CONFIG);
  }

  look() {
    const viewport = this.camera.viewport(this.picture);
    if (JSON.stringify(viewport) === this.looked) return;
    this.looked = JSON.stringify(viewport);
    solidScene(this.view.plot)?.look(viewport);
  }

  /** By so many degrees. @param {number} round @param {number} over */
  turn(round, over) {
    const { angles: now, home } = this;
    const turn = {
      azimuth: now.azimuth - home.azimuth + round,
      elevation: now.elevation - home.elevation + over,
    };
    turns.set(this.view.spec.name, turn);
    this.camera = this.aim();
    this.look();
    this.view.redraw();
  }

  geometry() {
    return this.camera.geometry();
  }

  /** @param {Brush} brush */
  drawScenery(brush) {
    drawScenery(brush, this.camera);
  }

  reset() {
    turns.delete(this.view.spec.name);
  }

  destroy() {
    const { plot, grid } = this.view;
    const context = solidScene(plot)?.context;
    grid.plotly.purge(plot);
    releaseContext(context);
  }
}
