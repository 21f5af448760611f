/** Even a repeated import waits its turn behind Streamlit's drawing. @type {Untyped} */
let loaded;

/**
 * Streamlit sends a component's script with every change of its data, so this one only fetches the real one.
 * @param {{data: {player: string}}} component
 */
export default async function loadPlayer(component) {
  const inThePage = document.getElementById("gd-modules") && "player/in_streamlit.js";
  loaded ??= await import(inThePage ?? new URL(component.data.player, document.baseURI).href);
  return loaded.mountPlayer(component);
}
