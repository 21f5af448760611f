// A picture or a clip of the player as it stands on the screen.
import { element } from "../dom.js";

/** @import { ViewGrid } from "../view_grid.js" */

const PADDING = 12;
const CLIP_TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp8", "video/webm"];
const SIGNS = { diamond: "◆", "hollow-diamond": "◇", dot: "●", ring: "○", star: "★", pointer: "▼" };
const WORDS = ".gd-view strong, .gd-key, .gd-note";

/** @param {Blob} blob @param {string} name */
function save(blob, name) {
  const link = Object.assign(element("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Write an element's text where the browser has laid it out, line by line.
 * @param {CanvasRenderingContext2D} context @param {Element} node
 */
function copyText(context, node) {
  const text = node.lastChild;
  if (!(text instanceof Text)) return;
  const { font, color } = getComputedStyle(node);
  Object.assign(context, { font, fillStyle: color });
  const range = new Range();
  let offset = 0;
  for (const letter of text.data) {
    range.setStart(text, offset);
    offset += letter.length;
    range.setEnd(text, offset);
    const { left, top, width, height } = range.getBoundingClientRect();
    if (width) context.fillText(letter, left, top + height / 2);
  }
}

/**
 * A canvas, and a function that paints the player's present state on it.
 * @param {ViewGrid} viewGrid @param {() => string[]} captions lines to put below the views @param {number} scale
 */
async function copyOf(viewGrid, captions, scale) {
  const { theme } = viewGrid;
  const views = [...viewGrid.views.values()].filter((view) => view.ready);
  const stills = await Promise.all(
    views.map(async (view) => {
      const still = new Image();
      still.src = await viewGrid.plotly.toImage(view.plot, {
        format: "png",
        scale,
        width: null,
        height: null,
      });
      await still.decode();
      return { view, still, box: view.area.getBoundingClientRect() };
    }),
  );
  const frame = viewGrid.grid.getBoundingClientRect();
  const lineHeight = theme.size * 1.7;
  // Video encoders need even sides.
  const sides = [frame.width, frame.height + lineHeight * captions().length].map(
    (side) => 2 * Math.ceil(((side + 2 * PADDING) * scale) / 2),
  );
  const [backdrop, context] = [0, 1].map(() => {
    const canvas = Object.assign(element("canvas"), { width: sides[0], height: sides[1] });
    const layer = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    layer.fillStyle = theme.color("var(--gd-paper)");
    layer.fillRect(0, 0, canvas.width, canvas.height);
    layer.setTransform(scale, 0, 0, scale, (PADDING - frame.left) * scale, (PADDING - frame.top) * scale);
    layer.textBaseline = "middle";
    return layer;
  });
  for (const { view, still, box } of stills) {
    const figure = () => backdrop.drawImage(still, box.x, box.y, still.width / scale, still.height / scale);
    const scenery = () => backdrop.drawImage(view.scenery, box.x, box.y, box.width, box.height);
    for (const layer of view.spec.solid ? [figure, scenery] : [scenery, figure]) layer();
  }
  for (const node of viewGrid.grid.querySelectorAll(WORDS)) copyText(backdrop, node);
  for (const swatch of viewGrid.grid.querySelectorAll(".gd-swatch")) {
    const { x, y, width, height } = swatch.getBoundingClientRect();
    backdrop.fillStyle = getComputedStyle(swatch).color;
    const sign = Object.entries(SIGNS).find(([shape]) => swatch.matches(`.gd-${shape}`));
    if (sign) backdrop.fillText(sign[1], x, y + height / 2);
    else if (swatch.matches(".gd-line")) backdrop.fillRect(x, y, width, height);
    else {
      const dash = swatch.matches(".gd-dotted") ? width / 7 : width / 4;
      for (let left = 0; left < width; left += dash + 2) backdrop.fillRect(x + left, y, dash, height);
    }
  }

  const paint = () => {
    const [left, top] = [frame.left - PADDING, frame.top - PADDING];
    context.drawImage(backdrop.canvas, left, top, sides[0] / scale, sides[1] / scale);
    for (const { view, box } of stills) context.drawImage(view.canvas, box.x, box.y, box.width, box.height);
    context.font = `${theme.size}px ${theme.font}`;
    captions().forEach((line, index) => {
      const track = viewGrid.root.querySelectorAll(".gd-legend .gd-swatch")[index - 2];
      context.fillStyle = getComputedStyle(track ?? viewGrid.root).color;
      context.fillText(line, frame.left, frame.bottom + lineHeight * (index + 0.7), frame.width);
    });
  };
  paint();
  return { canvas: context.canvas, paint };
}

/** @param {ViewGrid} viewGrid @param {() => string[]} captions @param {string} name */
export async function savePicture(viewGrid, captions, name) {
  const { canvas } = await copyOf(viewGrid, captions, 2);
  canvas.toBlob((blob) => blob && save(blob, `${name}.png`));
}

/**
 * Start to record. The clip takes a frame at each `paint`, and is saved at `stop`.
 * @param {ViewGrid} viewGrid @param {() => string[]} captions @param {string} name
 */
export async function recordClip(viewGrid, captions, name) {
  const { canvas, paint } = await copyOf(viewGrid, captions, 1);
  const mimeType = CLIP_TYPES.find((type) => MediaRecorder.isTypeSupported(type));
  const recorder = new MediaRecorder(canvas.captureStream(30), { mimeType, videoBitsPerSecond: 4e6 });
  recorder.ondataavailable = ({ data }) =>
    save(data, `${name}.${data.type.includes("mp4") ? "mp4" : "webm"}`);
  recorder.start();
  const stop = () => {
    // Hold the last frame for a moment, so that it can be seen.
    const holding = setInterval(paint, 100);
    setTimeout(() => {
      clearInterval(holding);
      recorder.stop();
    }, 800);
  };
  return { paint, stop };
}
