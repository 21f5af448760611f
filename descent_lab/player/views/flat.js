import { drawField } from "../marks/arrows.js";
import { withinReach } from "../marks/brush.js";
import { drawBand, withBand } from "./band.js";
import { flatGeometry } from "./plotly_private.js";
import { PLOTLY_CONFIG } from "./plotting.js";

/** @import { Brush } from "../marks/brush.js" */
/** @import { View } from "./view.js" */

/** @param {Brush} brush @param {Geometry} geometry @param {Numbers[][]} rings */
function drawRings(brush, { box, project }, rings) {
  brush.using("var(--gd-contour)", () => {
    brush.clip(box);
    brush.context.fillStyle = brush.theme.color("var(--gd-band)");
    for (const [across, along] of rings) {
      brush.polygon(Array.from(across, (x, index) => withinReach(project(x, along[index]))));
      brush.context.fill();
      brush.context.stroke();
    }
  });
}

/** A 2D figure. Plotly draws its axes, and zooms it. What changes with each start is scenery, which is quicker. */
export class FlatFigure {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.plotted = "";
    /** Whether the user has changed what it shows. */
    this.moved = false;
    /** @type {Band[]} */
    this.bands = [];
  }

  /** Plotly is left alone if nothing that it draws has changed. @param {number} width @param {number} height */
  async render(width, height) {
    const { plot, spec, theme, editor, grid } = this.view;
    const frame = editor.frozen ?? spec;
    this.bands = frame.bands ?? [];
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
    return this.bands.reduce(withBand, flatGeometry(this.view.plot));
  }

  /** @param {Brush} brush */
  drawScenery(brush) {
    const { options, grid, spec } = this.view;
    const [geometry, landscape] = [this.geometry(), grid.scene?.landscape];
    for (const band of this.bands) drawBand(brush, geometry, band);
    if (spec.rings) drawRings(brush, geometry, spec.rings);
    if (options.has("downhill") && landscape) {
      brush.using("var(--gd-muted)", () => drawField(brush, geometry, landscape), 0.85);
    }
  }

  reset() {
    this.plotted = "";
  }

  destroy() {
    this.view.grid.plotly.purge(this.view.plot);
  }
}
