// The one plain script of an exported page or a notebook's cell. It unpacks the others, and starts the player.
(async () => {
  /** The inverse of `_packed` in descent_lab/exports/page.py. @param {Element | null} holder */
  function unzip(holder) {
    const text = atob(holder?.textContent ?? "");
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  }

  /** @param {string} type @param {string} text */
  function addScript(type, text) {
    document.head.append(Object.assign(document.createElement("script"), { type, text }));
  }

  // A page opened from disk cannot import files, so each module gets an address that holds its text.
  const sources = Object.entries(JSON.parse(await unzip(document.querySelector(".gd-modules"))));
  const addresses = sources.map(([name, text]) => [name, `data:text/javascript,${encodeURIComponent(text)}`]);
  addScript("importmap", JSON.stringify({ imports: Object.fromEntries(addresses) }));

  // The pages of a gallery share one plotly.js, and so hold none.
  const plotly = document.querySelector(".gd-plotly");
  if (plotly) addScript("", await unzip(plotly));

  const entry = "player/offline.js";
  const { play } = await import(entry);
  for (const root of document.querySelectorAll("[data-scene]")) play(root, JSON.parse(await unzip(root)));
})();
