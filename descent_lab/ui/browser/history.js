// After Back or Forward, nothing may write to the history until the visitor acts. With quick presses, the answer to
// an earlier one arrives late, and would overwrite this entry or erase those ahead of it.
if (!Object.hasOwn(history, "pushState")) {
  const MOUSE_BACK_BUTTON = 3;
  let held = false;
  /** @param {Event & {altKey?: boolean, metaKey?: boolean, button?: number}} event */
  const release = ({ altKey, metaKey, button = 0 }) => {
    const mayBeBackAgain = altKey || metaKey || button >= MOUSE_BACK_BUTTON;
    if (!mayBeBackAgain) held = false;
  };
  addEventListener("popstate", () => {
    held = true;
  });
  for (const kind of ["pointerdown", "keydown", "click", "input", "drop"])
    addEventListener(kind, release, true);
  for (const name of /** @type {const} */ (["pushState", "replaceState"])) {
    const write = history[name].bind(history);
    history[name] = (...entry) => held || write(...entry);
  }
}
