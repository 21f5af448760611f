// Gets plotly.js into the app's page, once, however many tries that takes.
import { element } from "./dom.js";

const FIRST_PAUSE = 500;
const LONGEST_PAUSE = 8000;

/** @param {string} src @returns {Promise<Untyped>} */
async function run(src) {
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(element("script"), { src, onload, onerror }));
  });
  if (!window.Plotly) throw new Error(`${src} is not plotly.js`);
  return window.Plotly;
}

/** @param {string} path @param {RequestCache} cache */
async function fetchAndRun(path, cache) {
  const response = await fetch(new URL(path, document.baseURI), { cache });
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  const src = URL.createObjectURL(await response.blob());
  return run(src).finally(() => URL.revokeObjectURL(src));
}

// The page names it in its head when our own server sends it: see descent_lab/ui/server/head_start.py.
const early = document.getElementById("gd-plotly")?.getAttribute("href");
/** The latest try. It ends in null if it fails. @type {Promise<Untyped> | null} */
let attempt = early ? run(early).catch(() => null) : null;

/** @param {string} path @param {() => void} onFailure */
export async function loadPlotly(path, onFailure) {
  // Streamlit sends no cache lifetime, but the address carries the version.
  attempt ??= fetchAndRun(path, "force-cache").catch(() => null);
  for (let pause = FIRST_PAUSE; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
    /** @type {Promise<Untyped>} */
    const awaited = attempt;
    const plotly = await awaited;
    if (plotly) return plotly;
    onFailure();
    await new Promise((resume) => setTimeout(resume, pause));
    // Another player may have begun the next try. A bad answer may be in the cache.
    if (attempt === awaited) attempt = fetchAndRun(path, "reload").catch(() => null);
  }
}
