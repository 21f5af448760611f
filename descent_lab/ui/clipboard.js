/** @param {{parentElement: HTMLElement, data: Record<"label" | "link" | "copied" | "by_hand", string>}} component */
export default function mountCopyButton({ parentElement, data }) {
  const [row, button, field] = [
    Object.assign(document.createElement("div"), { className: "gd-copy" }),
    Object.assign(document.createElement("button"), { type: "button", textContent: data.label }),
    Object.assign(document.createElement("input"), { readOnly: true, hidden: true, ariaLabel: data.label }),
  ];
  const status = Object.assign(document.createElement("span"), { role: "status" });
  button.onclick = async () => {
    Object.assign(field, { value: data.link, hidden: false }).select();
    try {
      await navigator.clipboard.writeText(data.link);
      status.textContent = data.copied;
    } catch {
      // A page served over plain HTTP has no clipboard.
      status.textContent = data.by_hand;
    }
  };
  row.append(button, status, field);
  parentElement.querySelector(".gd-copy")?.remove();
  parentElement.append(row);
}
