import { element } from "../dom.js";

export const PLOTLY_CONFIG = {
  displayModeBar: false,
  doubleClick: false,
  plotGlPixelRatio: Math.max(1, devicePixelRatio),
  scrollZoom: false,
  showAxisDragHandles: false,
  showTips: false,
  typesetMath: false,
};

/** @type {boolean | undefined} */
let webGlWorks;

export function hasWebGl() {
  if (webGlWorks === undefined) {
    const context = element("canvas").getContext("webgl");
    webGlWorks = Boolean(context);
    releaseContext(context);
  }
  return webGlWorks;
}

/** A browser allows only a few at once, and is slow to collect them. @param {WebGLRenderingContext | null} [context] */
export function releaseContext(context) {
  context?.getExtension("WEBGL_lose_context")?.loseContext();
}
