/** @param {{data: {query: string}, setTriggerValue: (name: string, value: boolean) => void}} component */
export default function completeAddress({ data, setTriggerValue }) {
  if (window.parent === window) {
    history.replaceState(history.state, "", data.query);
  } else {
    // The address bar belongs to a host's page, which only Streamlit can tell. A rerun makes it do so.
    setTriggerValue("framed", true);
  }
}
