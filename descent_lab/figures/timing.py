"""When each frame plays, and the moments that the transport marks."""

import numpy as np

from descent_lab.figures.packing import Json
from descent_lab.figures.style import Array
from descent_lab.figures.tracks import CLOCKS, Track
from descent_lab.messages import _

PLAY_SECONDS = 12.0
MOST_SECONDS_A_STEP = 0.8
# About this many steps play at the opening pace.
SLOW_STEPS = 5
# What is left of a diverging run once it is out of the frame.
OUT_OF_FRAME_SECONDS = 0.8


def timeline(clocks: list[Array], clock: str, out_of_frame: float | None = None) -> Json:
    """Early steps play slowly and the tail speeds up: time goes with the logarithm of the clock."""
    ticks = np.unique(np.concatenate(clocks))
    seconds = np.zeros(1)
    if len(ticks) > 1:
        ages = ticks - ticks[0]
        pace = np.log1p(ages / (SLOW_STEPS * ages[1]))
        watched = max(ages[1], ages[-1] if out_of_frame is None else out_of_frame - ticks[0])
        turn = np.interp(watched, ages, pace)
        length = min(PLAY_SECONDS, MOST_SECONDS_A_STEP * watched / ages[1])
        seconds = np.interp(pace, [0, turn, pace[-1] + 1e-9], [0, length, length + OUT_OF_FRAME_SECONDS])
    return {"clock": ticks, "seconds": seconds, "label": str(CLOCKS[clock].moment)}


def flag(track: Track, step: int, text: str, color: str) -> Json:
    return {"clock": track.clock[track.frame_of(step)], "text": text, "color": color}


def converged_flags(tracks: list[Track]) -> list[Json]:
    flags = []
    for track in tracks:
        if (step := track.converged_step) is not None:
            text = _("Converged at step {step:,}", step=step)
            flags.append(flag(track, step, f"{track.name}: {text}" if track.name else text, track.color))
    return flags
