import { recordClip, savePicture } from "./controls/capture.js";
import { Dial } from "./controls/dial.js";
import { lastAtMost, Playhead } from "./controls/playhead.js";
import { Transport } from "./controls/transport.js";
import { element, legendKey, setText } from "./dom.js";
import { ViewGrid } from "./view_grid.js";

// Holding an arrow key or scrubbing should ask the host for one step, not for each.
const REPORT_DELAY = 140;
// Streamlit marks what it has not yet sent again after a change.
const OUTDATED = "[data-stale=true]";
const LONGEST_WAIT = 300;
const COUNT = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

/** Plays a scene: a grid of views, a playhead and its controls. */
export class Player {
  /** @param {HTMLElement} root @param {Untyped} plotly @param {Reporter} report */
  constructor(root, plotly, report) {
    this.root = root;
    this.report = report;
    /** The host's scene. @type {Scene | null} */
    this.given = null;
    /** The one on show: the host's, or that with a path from the dial. @type {Scene | null} */
    this.scene = null;
    /** A step that has no frame yet, and that the host has been asked for. @type {number | null} */
    this.awaited = null;
    /** @type {Awaited<ReturnType<typeof recordClip>> | null} */
    this.clip = null;
    this.reporting = 0;
    this.lastUpToDate = 0;
    this.caption = element("p", "gd-caption");
    root.append(this.caption);
    root.classList.add("gd-player");
    this.viewGrid = new ViewGrid(root, plotly, report);
    this.playhead = new Playhead(
      () => this.draw(),
      () => this.rest(),
      // The first steps matter most, so they wait for the figures.
      () => !this.viewGrid.flatViewsDrawn || this.makesWay(),
    );
    this.dial = new Dial(
      (track) => this.preview(track),
      (rate) => this.useRate(rate),
    );
    this.transport = new Transport(this.playhead, this.dial.root, {
      back: () => this.stepBy(-1),
      forward: () => this.stepBy(1),
      picture: () => savePicture(this.viewGrid, () => this.captions(), `descent-step-${root.dataset.step}`),
      video: () => this.record(),
      fullscreen: () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()),
    });
    this.notice = element("p", "gd-notice");
    this.legend = element("div", "gd-legend");
    root.append(this.notice, element("div", "gd-controls", this.legend, this.transport.root));
    // After a click on a button, Space should play and not press that button again.
    root.addEventListener("click", ({ target, detail }) => {
      if (detail && target instanceof Element && target.closest("button"))
        root.focus({ preventScroll: true });
    });
    this.listening = new AbortController();
    const { signal } = this.listening;
    document.addEventListener("keydown", (event) => this.transport.press(event), { signal });
  }

  /** The moment on show, by the scene's own clock. */
  get clock() {
    return this.scene?.timeline?.clock[this.playhead.tick] ?? 0;
  }

  get previewing() {
    return this.scene !== this.given;
  }

  /** Whether play waits a moment for the run that may replace it. A slow server must not stall it. */
  makesWay() {
    if (this.root.closest(OUTDATED)) return performance.now() < this.lastUpToDate + LONGEST_WAIT;
    this.lastUpToDate = performance.now();
    return false;
  }

  /** @param {Scene} scene */
  show(scene) {
    const { playhead, clock, awaited, previewing, given: before } = this;
    if (!scene.timeline) return;
    const ticks = scene.timeline.clock;
    this.given = scene;
    this.caption.textContent = scene.caption;
    this.notice.textContent = scene.notice?.text ?? "";
    const racers = scene.tracks.length > 1 ? scene.tracks : [];
    this.legend.replaceChildren(
      ...racers.map((track) => element("span", "", legendKey({ ...track, shape: "line" }), element("small"))),
    );
    this.transport.label(scene.words);
    this.viewGrid.show(scene);
    const sameRun = scene.id === before?.id;
    // A rate that was let go of may still be on its way to the host.
    if (!(sameRun && previewing)) this.dial.show(scene);
    if (this.dial.held) return this.preview(this.dial.track());
    if (sameRun && previewing) return this.draw();

    this.stage(scene);
    if (!sameRun) this.begin();
    else if (scene.seek && scene.seek.token !== before.seek?.token)
      playhead.goTo(lastAtMost(ticks, scene.seek.clock));
    else if (awaited !== null && ticks.includes(awaited)) playhead.goTo(ticks.indexOf(awaited));
    else if (!playhead.playing) {
      // The same run, perhaps with frames put in: stay on the same step.
      playhead.now = playhead.seconds[lastAtMost(ticks, clock)];
      this.draw();
    }
  }

  /** @param {Scene} scene */
  stage(scene) {
    const { playhead, root } = this;
    const { timeline, tracks, notice, flags } = scene;
    if (!timeline) return;
    this.scene = scene;
    playhead.seconds = timeline.seconds;
    playhead.restingTick = notice?.rests ? lastAtMost(timeline.clock, notice.clock) : null;
    this.transport.showFlags(flags, timeline);
    root.dataset.steps = String(Math.max(...tracks.map(({ steps }) => steps[steps.length - 1])));
    root.classList.toggle("gd-previewing", this.previewing);
    root.dataset.rate = String(tracks[0].rate ?? "");
  }

  begin() {
    const { playhead } = this;
    clearTimeout(this.reporting);
    this.awaited = null;
    playhead.now = 0;
    const still = this.viewGrid.editing || matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (still) playhead.goTo(playhead.restingTick ?? Infinity);
    else playhead.play();
  }

  /** Show the whole of a path from the dial, or with null, of the run. @param {Track | null} track */
  preview(track) {
    const { given } = this;
    if (!given?.dial) return;
    this.stage(
      track ? { ...given, tracks: [track], timeline: given.dial.timeline, flags: [], notice: null } : given,
    );
    this.playhead.goTo(Infinity);
  }

  /** With no host to make the run, the dial's own path plays. @param {number} rate */
  useRate(rate) {
    if (this.given?.interactive && this.previewing) this.report("rate", rate);
    else this.begin();
  }

  /** One update, which the host is asked for if a long run has no frame of it. @param {number} change */
  stepBy(change) {
    const { playhead, scene } = this;
    if (!scene?.timeline) return;
    if (!scene.interactive || this.previewing) return playhead.goTo(playhead.tick + change);
    const ticks = scene.timeline.clock;
    const step = Math.max(0, Math.min(ticks[playhead.lastTick], (this.awaited ?? this.clock) + change));
    playhead.goTo(ticks.includes(step) ? ticks.indexOf(step) : playhead.tick);
    if (step !== this.clock) this.awaited = step;
  }

  /** Where a track has got to. A lone point is there from the start. @param {Track} track @param {number} time @returns {Pose | null} */
  poseOf(track, time) {
    const { clock } = track;
    if (clock.length > 1 && this.clock < clock[0]) return null;
    const frame = lastAtMost(clock, this.clock);
    const gliding = this.playhead.playing && frame < clock.length - 1;
    const blend = gliding ? (time - clock[frame]) / (clock[frame + 1] - clock[frame]) : 0;
    return { track, frame, blend, standIn: this.previewing ? "dial" : undefined };
  }

  draw() {
    if (!this.scene?.timeline) return;
    const { tracks, timeline, notice } = this.scene;
    const { tick, blend, playing, lastTick } = this.playhead;
    const time = blend ? this.clock + blend * (timeline.clock[tick + 1] - this.clock) : this.clock;
    const poses = tracks.map((track) => this.poseOf(track, time));
    this.viewGrid.pose(poses);

    const readouts = poses.map((pose) => pose?.track.readouts[pose.frame] ?? "");
    const moment = timeline.label
      .replace("{now}", COUNT.format(this.clock))
      .replace("{end}", COUNT.format(timeline.clock[lastTick]));
    this.transport.update(moment, tracks.length > 1 ? "" : readouts[0]);
    this.legend.querySelectorAll("small").forEach((node, index) => {
      setText(node, readouts[index]);
    });
    this.notice.classList.toggle("gd-due", notice !== null && this.clock >= notice.clock);
    const steps = poses.map((pose) =>
      pose && pose.track.clock[0] <= this.clock ? pose.track.steps[pose.frame] : 0,
    );
    this.root.dataset.step = String(Math.max(...steps));
    this.root.dataset.playing = String(playing);
    this.clip?.paint();
  }

  rest() {
    this.clip?.stop();
    this.clip = null;
    this.awaited = null;
    this.root.classList.remove("gd-recording");
    clearTimeout(this.reporting);
    this.reporting = setTimeout(() => {
      if (this.playhead.playing || this.previewing || this.dial.held || this.viewGrid.editing) return;
      this.report("step", { id: this.scene?.id, step: this.awaited ?? Number(this.root.dataset.step) });
    }, REPORT_DELAY);
  }

  /** The lines below a picture or a clip: the verdict, the moment, then one for each racer. */
  captions() {
    const { moment, values } = this.transport;
    const racers = [...this.legend.children].map((racer) =>
      [...racer.children].map((part) => part.textContent),
    );
    const [heading, settings] = this.previewing
      ? [this.dial.value, ""]
      : [this.caption, this.scene?.settings];
    const lines = [[heading.textContent], [moment.textContent, values.textContent, settings], ...racers];
    return lines.map((parts) => parts.filter(Boolean).join("   "));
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
