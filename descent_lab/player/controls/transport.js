import { button, element, setText, showIcon } from "../dom.js";
import { lastAtMost } from "./playhead.js";

/** @import { Playhead } from "./playhead.js" */

const SPEEDS = [0.25, 0.5, 1, 2, 4];
const SCRUB_NOTCHES = 2000;
const OWN_KEYS =
  "input, textarea, select, button, a, summary, [role=tab], [role=slider], [role=dialog], canvas";

/** The buttons, scrubber and keys that drive a playhead. */
export class Transport {
  /**
   * @param {Playhead} playhead @param {HTMLElement} dial
   * @param {Record<"back" | "forward" | "picture" | "video" | "fullscreen", () => void>} extras
   */
  constructor(playhead, dial, extras) {
    this.playhead = playhead;
    /** @type {Words} */
    this.words = {};
    this.actions = {
      first: () => playhead.goTo(0),
      play: () => playhead.toggle(),
      last: () => playhead.goTo(playhead.lastTick),
      ...extras,
    };
    this.buttons = Object.fromEntries(
      Object.entries(this.actions).map(([name, action]) => [name, button(`gd-button gd-${name}`, action)]),
    );
    const { first, back, play, forward, last, picture, video, fullscreen } = this.buttons;
    fullscreen.hidden = !document.fullscreenEnabled;
    video.hidden = !("MediaRecorder" in window);

    this.scrubber = Object.assign(element("input", "gd-scrubber"), {
      type: "range",
      max: String(SCRUB_NOTCHES),
    });
    this.scrubber.oninput = () => {
      const time = playhead.duration * (this.scrubber.valueAsNumber / SCRUB_NOTCHES);
      playhead.goTo(lastAtMost(playhead.seconds, time));
    };
    const speeds = SPEEDS.map((speed) => new Option(`${speed}×`, String(speed), false, speed === 1));
    this.speed = element("select", "gd-speed", ...speeds);
    this.speed.onchange = () => {
      playhead.speed = Number(this.speed.value);
    };
    this.flags = element("div");
    this.moment = element("b");
    this.values = element("span");
    this.root = element(
      "div",
      "gd-transport",
      element("div", "gd-buttons", first, back, play, forward, last),
      element("div", "gd-rail gd-progress", this.scrubber, this.flags),
      element("div", "gd-reading gd-readout", this.moment, this.values),
      dial,
      element("div", "gd-buttons gd-extras", this.speed, picture, video, fullscreen),
    );
  }

  /** @param {Words} words */
  label(words) {
    this.words = words;
    for (const name of /** @type {(keyof Transport["actions"])[]} */ (Object.keys(this.actions))) {
      showIcon(this.buttons[name], name, words[name]);
    }
    this.scrubber.setAttribute("aria-label", words.position);
    this.speed.setAttribute("aria-label", words.speed);
  }

  /** Mark moments on the scrubber. A click on one goes there. @param {Flag[]} flags @param {Timeline} timeline */
  showFlags(flags, { clock, seconds }) {
    const nodes = flags.map((flag) => {
      const tick = lastAtMost(clock, flag.clock);
      const node = Object.assign(element("i", "gd-flag gd-pointer"), {
        title: flag.text,
        onclick: () => this.playhead.goTo(tick),
      });
      node.style.color = flag.color;
      node.style.setProperty("--gd-along", String(seconds[tick] / (this.playhead.duration || 1)));
      return node;
    });
    this.flags.replaceChildren(...nodes);
  }

  /** @param {string} moment @param {string} values */
  update(moment, values) {
    const { playing, now, duration } = this.playhead;
    const action = playing ? "pause" : "play";
    showIcon(this.buttons.play, action, this.words[action]);
    const share = duration ? now / duration : 0;
    this.scrubber.valueAsNumber = share * SCRUB_NOTCHES;
    this.scrubber.style.setProperty("--gd-played", `${100 * share}%`);
    // A screen reader would announce every frame.
    if (!playing) this.scrubber.setAttribute("aria-valuetext", `${moment} ${values}`);
    setText(this.moment, moment);
    setText(this.values, values);
  }

  /** Keys work anywhere on the page, except in a control that has its own use for them. @param {KeyboardEvent} event */
  press(event) {
    const { first, back, play, forward, last } = this.actions;
    const action = { " ": play, ArrowLeft: back, ArrowRight: forward, Home: first, End: last }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    const target = event.target instanceof Element ? event.target : null;
    const player = target?.closest(".gd-player");
    if (player && !player.contains(this.root)) return;
    const control = target?.closest(OWN_KEYS);
    // Our buttons have a use only for Space, and the dial for all but Space.
    const free = event.key === " " ? ".gd-scrubber, .gd-rate, .gd-handle" : ".gd-scrubber, .gd-player button";
    if (control && !control.matches(free)) return;
    event.preventDefault();
    action();
  }
}
