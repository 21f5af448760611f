"""Start Streamlit on the app. The rest of its configuration is in .streamlit/config.toml."""

from streamlit import net_util
from streamlit.web import cli

from gd_app import limits
from gd_app.samples import APP_FOLDER


def serve(host: str, port: int | None, *, open_browser: bool) -> None:
    # Streamlit would ask a web service for this machine's public address.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    options = {
        "address": host,
        "port": port,
        "headless": not open_browser,
        "maxUploadSize": limits.MAX_FILE_MB,
    }
    flags = [f"--server.{name}={value}" for name, value in options.items() if value is not None]
    cli.main(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="descent-lab")
