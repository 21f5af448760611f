import { drawField } from "../marks/arrows.js";
import { flatGeometry } from "./plotly_private.js";
import { PLOTLY_CONFIG } from "./plotting.js";

/** @import { Brush } from "../marks/brush.js" */
/** @import { View } from "./view.js" */

/** Let the y axis run on into a band, squeezed so that the band's value is at its level. @param {Geometry} plain @param {NonNullable<ViewSpec["band"]>} band @returns {Geometry} */
function withBand(plain, { value, level }) {
  const { box, scaled } = plain;
  const target = box.top + (1 - level) * box.height;
  const edge = target > scaled.top ? scaled.top + scaled.height : scaled.top;
  const outward = Math.sign(target - edge);
  const squeeze = (target - edge) / (plain.project(0, value)[1] - edge);
  // Zoomed out to where the value is, the axis needs no band.
  const factor = squeeze > 0 && squeeze < 1 ? squeeze : 1;
  /** @param {Pixel} pixel @param {number} by @returns {Pixel} */
  const bend = ([x, y], by) => [x, (y - edge) * outward > 0 ? edge + (y - edge) * by : y];
  return {
    ...plain,
    project: (x, y) => bend(plain.project(x, y), factor),
    locate: (pixel) => plain.locate(bend(pixel, 1 / factor)),
  };
}

/** A 2D figure. Plotly draws its axes, and zooms it. */
export class FlatFigure {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.plotted = "";
    /** Whether the user has changed what it shows. */
    this.moved = false;
    /** @type {ViewSpec["band"]} */
    this.band = null;
  }

  /** Plotly is left alone if nothing that it draws has changed. @param {number} width @param {number} height */
  async render(width, height) {
    const { plot, spec, theme, editor, grid } = this.view;
    const frame = editor.frozen ?? spec;
    this.band = frame.band;
    const wanted = [spec.figure.signature, theme.signature, width, height, Boolean(editor.frozen)].join();
    if (wanted === this.plotted) return;
    this.plotted = wanted;
    this.moved = false;
    const { data, layout } = theme.dress({
      data: spec.figure.data.filter(({ name }) => !(editor.frozen && name === "rows")),
      layout: { ...frame.figure.layout, width, height },
    });
    // On a touch screen, a drag across a flat figure has to scroll the page.
    if (editor.frozen || matchMedia("(pointer: coarse)").matches) layout.dragmode = false;
    const first = !plot.on;
    await grid.plotly.react(plot, data, layout, PLOTLY_CONFIG);
    if (!first) return;
    const zoomed = () => {
      this.moved = true;
      this.view.redraw();
    };
    plot.on("plotly_relayouting", zoomed);
    plot.on("plotly_relayout", zoomed);
  }

  geometry() {
    const plain = flatGeometry(this.view.plot);
    return this.band ? withBand(plain, this.band) : plain;
  }

  /** @param {Brush} brush */
  drawScenery(brush) {
    const { options, grid } = this.view;
    const landscape = grid.scene?.landscape;
    if (options.has("downhill") && landscape) {
      brush.using("var(--gd-muted)", () => drawField(brush, this.geometry(), landscape), 0.85);
    }
  }

  reset() {
    this.plotted = "";
  }

  destroy() {
    this.view.grid.plotly.purge(this.view.plot);
  }
}
