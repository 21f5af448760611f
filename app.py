"""Descent Lab. Start it with `descent-lab`, or with `streamlit run app.py`."""

from gd_app.ui import shell

shell.navigate()
