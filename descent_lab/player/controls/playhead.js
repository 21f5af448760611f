// Longer gaps between screen frames are stalls, and play should not leap over them.
const LONGEST_FRAME = 0.1;
// A slow step stands still for the rest of its time, where the picture and the readout agree.
const LONGEST_GLIDE = 0.22;

/** The index of the last value that is at most `value`, or 0. @param {Numbers} sorted @param {number} value */
export function lastAtMost(sorted, value) {
  let [low, high] = [0, sorted.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (sorted[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Where play has got to. A tick is an index into the scene's timeline. */
export class Playhead {
  /**
   * @param {() => void} onMove
   * @param {() => void} onRest called when play or a jump has ended
   * @param {() => boolean} isHeld time stands still while this is true
   */
  constructor(onMove, onRest, isHeld) {
    this.isHeld = isHeld;
    this.onMove = onMove;
    this.onRest = onRest;
    /** When each tick plays. @type {Numbers} */
    this.seconds = new Float64Array(1);
    this.now = 0;
    this.speed = 1;
    this.playing = false;
    this.request = 0;
    /** Play stops here when it comes by, and goes on from here when asked. @type {number | null} */
    this.restingTick = null;
  }

  get tick() {
    return lastAtMost(this.seconds, this.now);
  }

  get lastTick() {
    return this.seconds.length - 1;
  }

  get duration() {
    return this.seconds[this.lastTick];
  }

  /** How far the marks have moved from this tick to the next, from 0 to 1. */
  get blend() {
    const { seconds, tick } = this;
    if (tick === this.lastTick) return 0;
    const glide = Math.min(seconds[tick + 1] - seconds[tick], LONGEST_GLIDE);
    return Math.max(0, 1 - (seconds[tick + 1] - this.now) / glide);
  }

  play() {
    this.halt();
    if (this.now >= this.duration) this.now = 0;
    this.playing = true;
    const { restingTick } = this;
    const rests = restingTick !== null && this.tick < restingTick;
    let before = performance.now();
    const advance = () => {
      const time = performance.now();
      const held = this.isHeld();
      if (!held) this.now += this.speed * Math.min((time - before) / 1000, LONGEST_FRAME);
      before = time;
      if (rests && this.tick >= restingTick) return this.goTo(restingTick);
      if (this.now >= this.duration) return this.goTo(this.lastTick);
      this.request = requestAnimationFrame(advance);
      if (!held) this.onMove();
    };
    this.onMove();
    advance();
  }

  toggle() {
    if (this.playing) this.goTo(this.tick);
    else this.play();
  }

  /** Stop on a tick. @param {number} tick */
  goTo(tick) {
    this.halt();
    this.now = this.seconds[Math.max(0, Math.min(this.lastTick, tick))];
    this.onMove();
    this.onRest();
  }

  halt() {
    cancelAnimationFrame(this.request);
    this.playing = false;
  }
}
