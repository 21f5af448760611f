// A reload starts a new session on the server. This tab keeps the edited points, and hands them back.
const KEY = "descent-lab-edits";

/**
 * @typedef {Record<string, string>} Edits
 * @param {{data: {edits: Edits}, setStateValue: (name: string, value: Edits) => void}} component
 */
export default function keepEdits({ data: { edits }, setStateValue }) {
  try {
    /** @type {Edits} */
    const kept = { ...JSON.parse(sessionStorage.getItem(KEY) ?? "{}"), ...edits };
    if (Object.keys(edits).length) {
      sessionStorage.setItem(KEY, JSON.stringify(kept));
    }
    if (Object.keys(kept).length > Object.keys(edits).length) {
      setStateValue("kept", kept);
    }
  } catch {
    // A browser may forbid storage. The address still holds the edits of a sample.
  }
}
