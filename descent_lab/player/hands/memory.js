// The tab keeps the latest edits, so that they can be undone after a reload. A browser may forbid that.
const KEY = "descent-lab undo";
const MOST_EDITS = 50;

/** @param {string} points as JSON @param {number[][][]} history */
export function remember(points, history) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ points, history: history.slice(-MOST_EDITS) }));
  } catch {
    // They can still be undone until then.
  }
}

/** The history that led to these points. @param {string} points as JSON @returns {number[][][]} */
export function recall(points) {
  try {
    const kept = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
    return kept.points === points ? kept.history : [];
  } catch {
    return [];
  }
}
