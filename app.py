"""Descent Lab. Start it with `descent-lab`, or with `streamlit run app.py`."""

from descent_lab.ui import shell

shell.navigate()
