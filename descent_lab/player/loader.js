/**
 * Streamlit sends a component's script with every change of its data, so this one only fetches the real one.
 * @param {{data: {player: string}}} component
 */
export default async function loadPlayer(component) {
  const early = document.getElementById("gd-modules")?.getAttribute("src");
  const { mountPlayer } = await import(new URL(early ?? component.data.player, document.baseURI).href);
  return mountPlayer(component);
}
