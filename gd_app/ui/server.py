"""Start Streamlit on the app. The rest of its configuration is in .streamlit/config.toml."""

from streamlit.web import cli

from gd_app import limits
from gd_app.samples import APP_FOLDER


def serve(host: str, port: int | None, *, open_browser: bool) -> None:
    options = {
        "address": host,
        "port": port,
        "headless": not open_browser,
        "maxUploadSize": limits.MAX_FILE_MB,
    }
    flags = [f"--server.{name}={value}" for name, value in options.items() if value is not None]
    cli.main(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="descent-lab")
