/** The nearest ancestor that scrolls. @param {Element} node */
function scrollerOf(node) {
  let parent = node.parentElement;
  while (parent && !/auto|scroll/.test(getComputedStyle(parent).overflowY)) parent = parent.parentElement;
  return parent ?? document.documentElement;
}

/**
 * Hold an element at its place on the screen, until `wanted` says no. The user can still scroll.
 * Each edit changes the verdict above the player, which would otherwise move the plot between two clicks.
 * @param {HTMLElement} node @param {() => boolean} wanted
 */
export function anchor(node, wanted) {
  const scroller = scrollerOf(node);
  const top = () => node.getBoundingClientRect().top;
  let [onScreen, onPage] = [top(), top() + scroller.scrollTop];
  const hold = () => {
    if (!wanted()) {
      node.style.marginTop = "";
      return;
    }
    if (Math.abs(top() + scroller.scrollTop - onPage) > 1) {
      // Scroll to make up for the shift. Where the page cannot scroll back any further, leave a gap.
      node.style.marginTop = "";
      scroller.scrollTop += top() - onScreen;
      node.style.marginTop = `${Math.max(0, onScreen - top())}px`;
    }
    [onScreen, onPage] = [top(), top() + scroller.scrollTop];
    requestAnimationFrame(hold);
  };
  hold();
}
