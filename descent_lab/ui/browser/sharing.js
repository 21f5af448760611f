// A field reports its value only when it loses focus, which the click on a sharing button brings about.
// So that click first asks the server for a rerun, and is carried out when the answer comes.

// A table reports an edit 150 ms after it was made.
const MILLISECONDS_FOR_FIELDS_TO_REPORT = 200;
const RERUNNING = "[data-test-script-state=running], [data-test-script-state=rerunRequested]";
const FAILED = "[data-testid=stDownloadButtonError]";
const MOST_TRIES = 3;

/**
 * @typedef {{label: string, link: string, copied: string, by_hand: string}} Copying
 * @typedef {{answered: number | null, copying?: Copying}} Data
 * @typedef {{data: Data, ask: (token: number) => void, token?: number, proceed?: () => void}} State
 */

/** @type {WeakMap<Element, State>} */
const states = new WeakMap();

/** @param {{parentElement: HTMLElement, data: Data, setStateValue: (name: string, value: number) => void}} component */
export default function mount({ parentElement, data, setStateValue }) {
  const known = states.get(parentElement);
  /** @type {State} */
  const state = Object.assign(known ?? {}, {
    data,
    ask: (/** @type {number} */ token) => setStateValue("asked", token),
  });
  states.set(parentElement, state);
  if (!known) {
    (data.copying ? addCopyButton : holdDownloads)(parentElement, state);
  }
  if (data.answered === state.token) {
    state.proceed?.();
  }
  // The link on show was copied before the last change.
  const field = parentElement.querySelector("input");
  if (field && field.value !== data.copying?.link) {
    field.hidden = true;
    parentElement.querySelector("[role=status]")?.replaceChildren();
  }
}

/**
 * @param {State} state
 * @returns {Promise<Data>}
 */
function upToDate(state) {
  // A tap on a button leaves a phone's field in focus.
  if (document.activeElement instanceof HTMLElement && document.activeElement.matches("input, textarea")) {
    document.activeElement.blur();
  }
  const token = Date.now();
  state.token = token;
  setTimeout(() => state.ask(token), MILLISECONDS_FOR_FIELDS_TO_REPORT);
  return new Promise((resolve) => {
    state.proceed = () => resolve(state.data);
  });
}

/** @param {() => boolean} holds */
async function until(holds) {
  do await new Promise((resolve) => setTimeout(resolve, 20));
  while (!holds());
}

/**
 * @param {HTMLElement} parent
 * @param {State} state
 */
function holdDownloads(parent, state) {
  const box = parent.closest('[class*="st-key-downloads"]');
  const buttons = () => [...(box?.querySelectorAll("button") ?? [])];
  let replaying = false;
  /** @param {Event} click */
  const hold = async (click) => {
    const place = buttons().findIndex((button) => click.composedPath().includes(button));
    if (replaying || place < 0 || !parent.isConnected) {
      return;
    }
    click.stopPropagation();
    await upToDate(state);
    // Each rerun replaces the files behind the buttons, and the player may ask for one at any moment.
    for (let tried = 0; tried < MOST_TRIES; tried++) {
      await until(() => !document.querySelector(RERUNNING));
      replaying = true;
      buttons()[place]?.click();
      replaying = false;
      await until(() => !buttons()[place]?.disabled);
      if (!buttons()[place]?.closest(".stDownloadButton")?.querySelector(FAILED)) return;
    }
  };
  box?.addEventListener("click", hold, { capture: true });
}

/**
 * @param {HTMLElement} parent
 * @param {State} state
 */
function addCopyButton(parent, state) {
  const { label, copied, by_hand } = /** @type {Copying} */ (state.data.copying);
  const row = Object.assign(document.createElement("div"), { className: "gd-copy" });
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: label });
  const status = Object.assign(document.createElement("span"), { role: "status" });
  const field = Object.assign(document.createElement("input"), {
    readOnly: true,
    hidden: true,
    ariaLabel: label,
  });
  button.onclick = async () => {
    status.textContent = "";
    const link = upToDate(state).then(({ copying }) => copying?.link ?? "");
    const done = await copy(link);
    Object.assign(field, { value: await link, hidden: false }).select();
    status.textContent = done ? copied : by_hand;
  };
  row.append(button, status, field);
  parent.append(row);
}

/**
 * The clipboard opens only inside a click, so it is handed a promise of the text.
 * @param {Promise<string>} text
 */
async function copy(text) {
  try {
    const blob = text.then((link) => new Blob([link], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  } catch {
    // A page served over plain HTTP has no clipboard.
    return false;
  }
}
