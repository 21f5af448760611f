"""Descent Lab for Streamlit Community Cloud: open to the network, with limits that suit 690 MB of memory."""

import os
import sys
from pathlib import Path

import streamlit as st

ROOT = str(Path(__file__).parents[1])

# The cloud installs the requirements, but not the project.
if ROOT not in sys.path:
    sys.path.insert(0, ROOT)
os.environ.setdefault("DESCENT_LAB_MAX_FILE_MB", str(st.get_option("server.maxUploadSize")))
os.environ.setdefault("DESCENT_LAB_MAX_SHEET_CELLS", "2000000")

from descent_lab.ui import shell  # noqa: E402

shell.navigate()
