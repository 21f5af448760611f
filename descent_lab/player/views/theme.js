import { rebuild } from "../unpack.js";

/** The page's colours and type, in the plain values that Plotly and a canvas need. */
export class Theme {
  /** @param {HTMLElement} root */
  constructor(root) {
    const [red, green, blue] = (getComputedStyle(root).color.match(/[\d.]+/g) ?? []).map(Number);
    root.dataset.theme = red + green + blue > 384 ? "dark" : "light";
    this.style = getComputedStyle(root);
    this.font = this.style.fontFamily;
    this.size = Number.parseFloat(this.style.fontSize);
    this.smallSize = 0.84 * this.size;
    this.smallFont = `${this.smallSize}px ${this.font}`;
    this.signature = `${this.style.color} ${this.size}`;
    /** @type {Map<string, string>} */
    this.colors = new Map();
  }

  /** @param {string} variable such as "var(--gd-path)" */
  color(variable) {
    const value = this.colors.get(variable) ?? this.style.getPropertyValue(variable.slice(4, -1)).trim();
    this.colors.set(variable, value);
    return value;
  }

  /** A copy of a figure that Plotly may write to. @param {Omit<Figure, "signature">} figure */
  dress(figure) {
    const dressed = rebuild(figure, (value, key) =>
      key.includes("color") && typeof value === "string" && value.startsWith("var(")
        ? this.color(value)
        : undefined,
    );
    const { layout } = dressed;
    layout.font = { ...layout.font, family: this.font, size: this.smallSize };
    for (const side of "lrtb") layout.margin[side] *= this.size / 14;
    for (const { marker } of dressed.data) if (marker?.size) marker.size *= this.size / 14;
    return dressed;
  }
}
