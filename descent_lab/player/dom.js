const ICONS = {
  first: "M6 5h2v14H6zM19 5v14l-10-7z",
  back: "M15.4 5.6 14 4.2 6.2 12l7.8 7.8 1.4-1.4L9 12z",
  play: "M8 4.5v15L20 12z",
  pause: "M6.5 5h4v14h-4zM13.5 5h4v14h-4z",
  forward: "M8.6 5.6 10 4.2l7.8 7.8-7.8 7.8-1.4-1.4L15 12z",
  last: "M16 5h2v14h-2zM5 5v14l10-7z",
  picture: "M9 4 7.5 6H3v14h18V6h-4.5L15 4zm3 4.5a4.5 4.5 0 1 1 0 9 4.5 4.5 0 0 1 0-9z",
  video: "M3 6h13v4.5L21 7v10l-5-3.5V18H3z",
  enlarge: "M13 4h7v7h-2V7.4l-4.3 4.3-1.4-1.4L16.6 6H13zM11 20H4v-7h2v3.6l4.3-4.3 1.4 1.4L7.4 18H11z",
  shrink: "M20 11h-7V4h2v3.6l4.3-4.3 1.4 1.4L16.4 9H20zM4 13h7v7H9v-3.6l-4.3 4.3-1.4-1.4L7.6 15H4z",
  fullscreen: "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
};

/**
 * Children given as strings become text nodes, so no name can turn into markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className = "", ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** @param {string} className @param {() => void} action @param {string} text */
export function button(className, action, text = "") {
  const node = element("button", className, text);
  node.type = "button";
  node.onclick = action;
  return node;
}

/** @param {HTMLButtonElement} node @param {keyof typeof ICONS} icon @param {string} label */
export function showIcon(node, icon, label) {
  if (node.title === label) return;
  node.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
  node.title = label;
  node.setAttribute("aria-label", label);
}

/** Writing the same text again would still lay it out again. @param {Element} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** A legend entry: a coloured swatch and its name. @param {Key} key */
export function legendKey({ name, color, shape }) {
  const swatch = element("i", `gd-swatch gd-${shape}`);
  swatch.style.color = color;
  return element("span", "gd-key", swatch, name);
}

/** Resolves once the browser has painted. A hidden tab never paints, hence the timer. */
export function afterPaint() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

/**
 * Tell the style sheet how much of the page shares the window with the player. One that starts far down
 * the page is scrolled to, and so has the window to itself.
 * @param {HTMLElement} root
 */
export function measureHeadroom(root) {
  if (document.fullscreenElement) return;
  let top = root.getBoundingClientRect().top;
  for (let parent = root.parentElement; parent; parent = parent.parentElement) top += parent.scrollTop;
  if (top > 0.4 * innerHeight) root.style.removeProperty("--gd-headroom");
  else root.style.setProperty("--gd-headroom", `${Math.round(top)}px`);
}
