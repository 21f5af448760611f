"""The `descent-lab` command."""

import gc
import os


def start() -> int:
    """Set up the process, which has to come before numpy is imported."""
    # The core works on blocks too small to share out, and OpenBLAS's idle threads spin on the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A command is short. Looking for garbage, from its imports to its exit, would add a fifth to its time.
    gc.disable()
    from descent_lab.cli.main import main

    status = main()
    gc.freeze()
    return status
