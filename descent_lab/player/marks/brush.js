// A diverging run reaches 1e308, and a canvas drops a line whose end is that far away.
const FARTHEST = 1e5;
const ARROWHEAD = 9;
const USUAL_HEIGHT = 360;
const LARGEST = 1.7;
export const PAPER = "var(--gd-paper)";

/** @import { Theme } from "../views/theme.js" */

/** @param {Pixel} pixel @returns {Pixel} */
export function withinReach([x, y]) {
  const shrink = Math.min(1, FARTHEST / Math.max(Math.abs(x), Math.abs(y)));
  return [x * shrink, y * shrink];
}

/** @param {Pixel} one @param {Pixel} other */
export function distance(one, other) {
  return Math.hypot(one[0] - other[0], one[1] - other[1]);
}

/** @param {Box} box @param {Pixel} pixel */
export function holds({ left, top, width, height }, [x, y]) {
  return x >= left && x <= left + width && y >= top && y <= top + height;
}

/** The nearest pixel of a box. @param {Box} box @param {Pixel} pixel @returns {Pixel} */
export function keptIn({ left, top, width, height }, [x, y]) {
  return [Math.max(left, Math.min(left + width, x)), Math.max(top, Math.min(top + height, y))];
}

/** Lines, dots and words on a canvas, at the theme's size. */
export class Brush {
  /** It clears the canvas. @param {HTMLCanvasElement} canvas @param {Theme} theme */
  constructor(canvas, theme) {
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.theme = theme;
    /** 1 on the page, and more in full screen or in a large view. */
    this.size = Math.max(theme.size / 14, Math.min(LARGEST, canvas.height / devicePixelRatio / USUAL_HEIGHT));
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.clearRect(0, 0, canvas.width / devicePixelRatio, canvas.height / devicePixelRatio);
    this.context.lineJoin = "round";
  }

  /** Paint in a colour, and afterwards undo whatever else was set. @param {string} color @param {() => void} paint */
  using(color, paint, alpha = 1) {
    const { context } = this;
    context.save();
    context.strokeStyle = this.theme.color(color);
    context.fillStyle = context.strokeStyle;
    context.globalAlpha *= alpha;
    paint();
    context.restore();
  }

  /** @param {Box} box @param {number} margin */
  clip({ left, top, width, height }, margin = 0) {
    this.context.beginPath();
    this.context.rect(left - margin, top - margin, width + 2 * margin, height + 2 * margin);
    this.context.clip();
  }

  /** @param {Pixel[][]} lines @param {number} width @param {number[]} dashes */
  stroke(lines, width, dashes = []) {
    const { context, size } = this;
    context.lineWidth = width * size;
    context.setLineDash(dashes.map((dash) => dash * size));
    context.beginPath();
    for (const [first, ...rest] of lines) {
      context.moveTo(...first);
      for (const pixel of rest) context.lineTo(...pixel);
    }
    context.stroke();
    context.setLineDash([]);
  }

  /** @param {Pixel[]} corners */
  polygon(corners) {
    this.context.beginPath();
    for (const corner of corners) this.context.lineTo(...corner);
    this.context.closePath();
  }

  /** Filled, or with a `width`, as rings. @param {Pixel[]} pixels @param {number} radius */
  dots(pixels, radius, width = 0) {
    const { context, size } = this;
    context.lineWidth = width * size;
    // One by one: a single path of many circles is slow to fill.
    for (const [x, y] of pixels) {
      context.beginPath();
      context.arc(x, y, radius * size, 0, 2 * Math.PI);
      if (width) context.stroke();
      else context.fill();
    }
  }

  /** A dot that stands out from whatever is behind it. @param {Pixel} pixel @param {number} radius */
  ball(pixel, radius, hollow = false) {
    this.using(PAPER, () => this.dots([pixel], radius + 1));
    this.dots([pixel], hollow ? radius - 1 : radius, hollow ? 2 : 0);
  }

  /** @param {Pixel} from @param {Pixel} to @param {number} width */
  arrow(from, to, width, head = ARROWHEAD) {
    const length = head * this.size;
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    /** @param {number} turn @param {number} back @returns {Pixel} */
    const behind = (turn, back) => [
      to[0] - back * Math.cos(angle + turn),
      to[1] - back * Math.sin(angle + turn),
    ];
    if (distance(from, to) > length) this.stroke([[from, behind(0, 0.8 * length)]], width);
    this.polygon([to, behind(0.45, length), behind(-0.45, length)]);
    this.context.fill();
  }

  /** @param {string} text */
  measure(text) {
    this.context.font = this.theme.smallFont;
    return this.context.measureText(text).width;
  }

  /** Centred on a pixel. @param {string} text @param {Pixel} pixel */
  write(text, pixel) {
    Object.assign(this.context, { font: this.theme.smallFont, textAlign: "center", textBaseline: "middle" });
    this.context.fillText(text, ...pixel);
  }

  /** Words on a patch of paper. @param {string} text @param {Pixel} pixel */
  tag(text, [x, y]) {
    const [width, height] = [this.measure(text) + 8 * this.size, 1.4 * this.theme.smallSize];
    this.context.beginPath();
    this.context.roundRect(x - width / 2, y - height / 2, width, height, height / 3);
    this.using(PAPER, () => this.context.fill(), 0.9);
    this.write(text, [x, y]);
  }
}
