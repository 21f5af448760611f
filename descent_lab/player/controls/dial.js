import { element } from "../dom.js";
import { brief } from "../landscape.js";
import { lastAtMost } from "./playhead.js";

// Several presses of an arrow key should choose one rate, not each on the way.
const KEY_PAUSE = 350;

/** The rate dial. Each notch has a short path, sent with the scene. */
export class Dial {
  /**
   * @param {(track: Track | null) => void} onTurn with the notch's path, or null at the run's own rate
   * @param {(rate: number) => void} onRelease
   */
  constructor(onTurn, onRelease) {
    /** @type {Scene | null} */
    this.scene = null;
    this.held = false;
    this.releasing = 0;
    this.input = Object.assign(element("input", "gd-rate"), { type: "range" });
    this.limit = element("i", "gd-limit");
    this.value = element("b");
    this.remark = element("span");
    const rail = element("div", "gd-rail", this.input, this.limit);
    this.root = element("div", "gd-dial", rail, element("div", "gd-reading", this.value, this.remark));

    const release = () => {
      clearTimeout(this.releasing);
      if (!this.held) return;
      this.held = false;
      onRelease(this.scene?.dial?.rates[this.input.valueAsNumber] ?? 0);
    };
    let byKey = false;
    this.input.onkeydown = () => {
      byKey = true;
    };
    this.input.onpointerdown = () => {
      byKey = false;
    };
    // No change is reported for a drag that ends on the notch where it began.
    for (const type of ["pointerup", "touchend"])
      this.input.addEventListener(type, () => setTimeout(release));
    this.input.oninput = () => {
      clearTimeout(this.releasing);
      this.held = true;
      this.describe();
      onTurn(this.track());
    };
    this.input.onchange = () => {
      if (byKey) this.releasing = setTimeout(release, KEY_PAUSE);
      else release();
    };
  }

  /** The notch of the run's own rate. */
  get home() {
    const { scene } = this;
    return scene?.dial ? lastAtMost(scene.dial.rates, scene.tracks[0].rate ?? 0) : 0;
  }

  /** @param {Scene} scene */
  show(scene) {
    this.scene = scene;
    const { dial, words } = scene;
    this.root.hidden = !dial;
    if (!dial) return;
    const last = dial.rates.length - 1;
    this.input.max = String(last);
    this.input.setAttribute("aria-label", words.dial);
    if (!this.held) this.input.valueAsNumber = this.home;
    const safe = dial.limit ? Math.min(1, (lastAtMost(dial.rates, dial.limit.rate) + 0.5) / last) : 1;
    this.root.style.setProperty("--gd-safe", String(safe));
    this.limit.hidden = !dial.limit;
    this.limit.title = dial.limit?.text ?? "";
    this.describe();
  }

  describe() {
    if (!this.scene?.dial) return;
    const { dial, words } = this.scene;
    const notch = this.input.valueAsNumber;
    this.value.textContent = `${words.rate} ${dial.labels[notch]}`;
    this.remark.textContent = (notch !== this.home && dial.note) || (dial.limit?.text ?? "");
    this.root.classList.toggle("gd-unsafe", dial.rates[notch] > (dial.limit?.rate ?? Infinity));
    this.input.setAttribute("aria-valuetext", `${dial.labels[notch]}, ${this.remark.textContent}`);
  }

  /** @returns {Track | null} */
  track() {
    const notch = this.input.valueAsNumber;
    if (!this.scene?.dial || notch === this.home) return null;
    const { dial, words, tracks } = this.scene;
    /** @param {Numbers[]} rows */
    const own = (rows) => rows[notch].subarray(0, dial.lengths[notch]);
    const [costs, steps] = [own(dial.costs), dial.timeline.clock.subarray(0, dial.lengths[notch])];
    return {
      name: "",
      color: tracks[0].color,
      rate: dial.rates[notch],
      diverges: costs.length < dial.timeline.clock.length || costs[costs.length - 1] > costs[0],
      clock: steps,
      steps,
      costs,
      path: dial.path.map(own),
      weights: dial.weights?.map(own) ?? null,
      // Past this, the packing has cut a cost short.
      readouts: Array.from(
        costs,
        (cost) => `${words.cost} ${cost < 1e30 * costs[0] || !cost ? brief(cost) : words.huge}`,
      ),
    };
  }
}
