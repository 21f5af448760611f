import { recordClip, savePicture } from "./capture.js";
import { element, legendKey } from "./dom.js";
import { lastAtMost, Playhead } from "./playhead.js";
import { Transport } from "./transport.js";
import { ViewGrid } from "./view_grid.js";

// Holding an arrow key or scrubbing should ask the host for one step, not for each.
const REPORT_DELAY = 140;
const COUNT = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

/** Plays a scene: a grid of views, a playhead and its transport. */
export class Player {
  /** @param {HTMLElement} root @param {Untyped} plotly @param {Reporter} report */
  constructor(root, plotly, report) {
    this.root = root;
    this.report = report;
    /** @type {Scene | null} */
    this.scene = null;
    /** @type {Awaited<ReturnType<typeof recordClip>> | null} */
    this.clip = null;
    this.reporting = 0;
    this.caption = element("p", "gd-caption");
    root.append(this.caption);
    root.classList.add("gd-player");
    this.viewGrid = new ViewGrid(root, plotly, report);
    this.playhead = new Playhead(
      () => this.draw(),
      () => this.rest(),
      // The first steps matter most, so they wait for the figures.
      () => root.ariaBusy === "true",
    );
    this.transport = new Transport(this.playhead, {
      picture: () => savePicture(this.viewGrid, () => this.captions(), `descent-step-${root.dataset.step}`),
      video: () => this.record(),
      fullscreen: () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()),
    });
    this.ending = element("p", "gd-ending");
    this.legend = element("div", "gd-legend");
    root.append(this.ending, element("div", "gd-controls", this.legend, this.transport.root));
    this.listening = new AbortController();
    document.addEventListener("keydown", (event) => this.transport.press(event), {
      signal: this.listening.signal,
    });
  }

  /** The moment on show, by the scene's own clock. */
  get clock() {
    return this.scene?.timeline?.clock[this.playhead.tick] ?? 0;
  }

  /** @param {Scene} scene */
  show(scene) {
    const { playhead, clock, scene: before } = this;
    if (!scene.timeline) return;
    this.scene = scene;
    playhead.seconds = scene.timeline.seconds;
    this.caption.textContent = scene.caption;
    this.ending.textContent = scene.ending?.text ?? "";
    this.root.dataset.steps = String(Math.max(...scene.tracks.map(({ steps }) => steps[steps.length - 1])));
    const racers = scene.tracks.length > 1 ? scene.tracks : [];
    this.legend.replaceChildren(
      ...racers.map((track) => element("span", "", legendKey({ ...track, shape: "line" }), element("small"))),
    );
    this.transport.label(scene.words);
    this.viewGrid.show(scene);

    if (scene.id !== before?.id) this.begin();
    else if (scene.seek && scene.seek.token !== before.seek?.token) {
      playhead.goTo(lastAtMost(scene.timeline.clock, scene.seek.clock));
    } else if (!playhead.playing) {
      // The same run, perhaps with a frame put in: stay on the same step.
      playhead.now = playhead.seconds[lastAtMost(scene.timeline.clock, clock)];
      this.draw();
    }
  }

  begin() {
    clearTimeout(this.reporting);
    const editing = [...this.viewGrid.views.values()].some((view) => view.editing);
    this.playhead.now = 0;
    if (editing || matchMedia("(prefers-reduced-motion: reduce)").matches) this.playhead.goTo(Infinity);
    else this.playhead.play();
  }

  draw() {
    if (!this.scene?.timeline) return;
    const { tracks, timeline, ending } = this.scene;
    const { tick, blend, playing, lastTick } = this.playhead;
    const between = blend ? this.clock + blend * (timeline.clock[tick + 1] - this.clock) : this.clock;
    const positions = tracks.map(({ clock }) => {
      const frame = lastAtMost(clock, this.clock);
      const gliding = playing && frame < clock.length - 1;
      return { frame, blend: gliding ? (between - clock[frame]) / (clock[frame + 1] - clock[frame]) : 0 };
    });
    this.viewGrid.draw(positions);

    const readouts = tracks.map((track, index) => track.readouts[positions[index].frame]);
    const moment = timeline.label
      .replace("{now}", COUNT.format(this.clock))
      .replace("{end}", COUNT.format(timeline.clock[lastTick]));
    this.transport.update(moment, tracks.length > 1 ? "" : readouts[0]);
    this.legend.querySelectorAll("small").forEach((node, index) => {
      node.textContent = readouts[index];
    });
    this.ending.hidden = !ending || this.clock < ending.clock;
    this.root.dataset.step = String(
      Math.max(...tracks.map(({ steps }, index) => steps[positions[index].frame])),
    );
    this.root.dataset.playing = String(playing);
    this.clip?.paint();
  }

  rest() {
    this.clip?.stop();
    this.clip = null;
    this.root.classList.remove("gd-recording");
    clearTimeout(this.reporting);
    this.reporting = setTimeout(() => {
      if (!this.playhead.playing)
        this.report("step", { id: this.scene?.id, step: Number(this.root.dataset.step) });
    }, REPORT_DELAY);
  }

  /** The lines below a picture or a clip: the verdict, the moment, then one for each racer. */
  captions() {
    const { moment, values } = this.transport;
    const racers = [...this.legend.children].map((racer) =>
      [...racer.children].map((part) => part.textContent),
    );
    return [[this.caption.textContent], [moment.textContent, values.textContent], ...racers].map((parts) =>
      parts.join("   "),
    );
  }

  /** Record the run from its start. Pausing, or a second press, ends the clip early. */
  async record() {
    if (this.root.classList.contains("gd-recording")) return this.playhead.goTo(this.playhead.tick);
    this.playhead.goTo(0);
    this.root.classList.add("gd-recording");
    this.clip = await recordClip(this.viewGrid, () => this.captions(), "descent");
    this.playhead.play();
  }

  destroy() {
    this.playhead.halt();
    this.clip?.stop();
    clearTimeout(this.reporting);
    this.listening.abort();
    this.viewGrid.destroy();
  }
}
