import { button, element, showIcon } from "./dom.js";
import { lastAtMost } from "./playhead.js";

/** @import { Playhead } from "./playhead.js" */

const SPEEDS = [0.25, 0.5, 1, 2, 4];
const SCRUB_NOTCHES = 2000;
const OWN_KEYS =
  "input, textarea, select, button, a, summary, [role=tab], [role=slider], [role=dialog], canvas";

/** The buttons, scrubber and keys that drive a playhead. */
export class Transport {
  /** @param {Playhead} playhead @param {Record<"picture" | "video" | "fullscreen", () => void>} extras */
  constructor(playhead, extras) {
    this.playhead = playhead;
    /** @type {Words} */
    this.words = {};
    this.actions = {
      first: () => playhead.goTo(0),
      back: () => playhead.goTo(playhead.tick - 1),
      play: () => playhead.toggle(),
      forward: () => playhead.goTo(playhead.tick + 1),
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
    this.moment = element("b");
    this.values = element("span");
    this.root = element(
      "div",
      "gd-transport",
      element("div", "gd-buttons", first, back, play, forward, last),
      this.scrubber,
      element("div", "gd-readout", this.moment, this.values),
      element("div", "gd-buttons gd-extras", this.speed, picture, video, fullscreen),
    );
  }

  /** @param {Words} words */
  label(words) {
    this.words = words;
    for (const name of /** @type {(keyof Transport["actions"])[]} */ (Object.keys(this.actions))) {
      showIcon(this.buttons[name], name, words[name]);
    }
    this.scrubber.ariaLabel = words.position;
    this.speed.ariaLabel = words.speed;
  }

  /** @param {string} moment @param {string} values */
  update(moment, values) {
    const { playing, now, duration } = this.playhead;
    const action = playing ? "pause" : "play";
    showIcon(this.buttons.play, action, this.words[action]);
    this.scrubber.valueAsNumber = duration ? (now / duration) * SCRUB_NOTCHES : 0;
    // A screen reader would announce every frame.
    if (!playing) this.scrubber.ariaValueText = `${moment} ${values}`;
    this.moment.textContent = moment;
    this.values.textContent = values;
  }

  /** Keys work anywhere on the page, except in a control that has its own use for them. @param {KeyboardEvent} event */
  press(event) {
    const { first, back, play, forward, last } = this.actions;
    const action = { " ": play, ArrowLeft: back, ArrowRight: forward, Home: first, End: last }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    const control = event.target instanceof Element ? event.target.closest(OWN_KEYS) : null;
    const ourButton = control?.matches(".gd-player button") && event.key !== " ";
    if (control && control !== this.scrubber && !ourButton) return;
    event.preventDefault();
    action();
  }
}
