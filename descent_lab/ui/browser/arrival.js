// In a frame the address bar belongs to the host's page, which only Streamlit can tell. A rerun makes it do so.

/** @param {{setTriggerValue: (name: string, value: boolean) => void}} component */
export default function rerunIfFramed({ setTriggerValue }) {
  if (window.parent !== window) {
    setTriggerValue("framed", true);
  }
}
