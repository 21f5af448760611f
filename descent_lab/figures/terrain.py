"""The part of the landscape that a scene's paths cross, which the bowl and the contours both show."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from descent_lab.figures import style
from descent_lab.figures.landscape import Landscape, Valley
from descent_lab.figures.packing import Json, Near
from descent_lab.figures.style import Array
from descent_lab.figures.tracks import Labels, Track
from descent_lab.messages import _

# A diverging path is framed until it is this many times as far out as the start. Among others, less.
MOST_GROWTH = 4.0
_MOST_GROWTH_AMONG_OTHERS = 2.0
# A lone point, or the unpenalised minimum, is framed up to this many times as far out as the paths.
_FARTHEST_POINT = 12.0
_FARTHEST_UNPENALISED = 2.5
_RIM = 1.12


@dataclass(frozen=True, eq=False)
class Spot:
    name: str
    point: Array
    color: str
    hollow: bool = False

    def key(self) -> Json:
        return style.key(self.name, self.color, "hollow-diamond" if self.hollow else "diamond")


@dataclass(frozen=True, eq=False)
class Terrain:
    landscape: Landscape
    tracks: list[Track]
    """Those that have θ. The first one's problem is the landscape's."""
    labels: Labels

    @cached_property
    def titles(self) -> list[str]:
        titles = self.labels.titles(self.landscape.problem)
        return [titles[index] for index in self.landscape.pair]

    @cached_property
    def paths(self) -> list[Array]:
        return [self.landscape.points_of(track) for track in self.tracks]

    @cached_property
    def framed(self) -> Array:
        """The points that have to be in sight: the start comes first."""
        landscape = self.landscape
        start = landscape.widest(landscape.radii(self.paths[0][:1]))
        growth = MOST_GROWTH if len(self.tracks) == 1 else _MOST_GROWTH_AMONG_OTHERS
        parts = []
        for track, path in zip(self.tracks, self.paths, strict=True):
            farthest = start * (_FARTHEST_POINT if len(path) == 1 else growth)
            within = np.logical_and.accumulate(landscape.radii(path) <= farthest)
            parts.append(path[within] if track.diverges else path)
        points = np.vstack([*parts, landscape.minimum])
        farthest = _FARTHEST_UNPENALISED * np.abs(points - landscape.minimum).max()
        nearby = [
            spot.point for spot in self.minima if np.abs(spot.point - landscape.minimum).max() <= farthest
        ]
        return np.vstack([points, *nearby])

    @cached_property
    def rim(self) -> float:
        """The radius at which the bowl is cut."""
        return _RIM * self.landscape.widest(self.landscape.radii(self.framed))

    @cached_property
    def spans(self) -> Array:
        return self.landscape.spans(self.rim, self.framed)

    @cached_property
    def valley(self) -> Valley:
        return Valley.of(self.landscape, self.spans)

    @cached_property
    def minima(self) -> list[Spot]:
        """The landscape's own comes last. Before it, those of other penalties."""
        landscape, problem = self.landscape, self.landscape.problem
        spots = []
        if problem.ridge:
            point = problem.unpenalised.exact_theta[list(landscape.pair)]
            spots.append(Spot(_("minimum without the penalty"), point, style.INK, hollow=True))
        for track in self.tracks:
            if track.problem.ridge != problem.ridge and track.problem.scale == problem.scale:
                point = track.problem.exact_theta[list(landscape.pair)]
                spots.append(Spot(_("minimum of {name}", name=track.name), point, track.color))
        name = _("one of many minima") if problem.dependent and not problem.ridge else _("minimum")
        return [*spots, Spot(name, landscape.minimum, style.INK)]

    def note(self) -> str:
        lead = self.tracks[0]
        shared = len({(track.problem.ridge, track.problem.scale) for track in self.tracks}) == 1
        whose = "" if shared else _("The surface is that of “{name}”.", name=lead.name)
        return f"{whose} {self.landscape.note()}".strip()

    def packed_path(self, track: Track) -> list[Near] | None:
        return self.landscape.packed(self.paths[self.tracks.index(track)]) if track.has_thetas else None

    def path_marks(self, ceiling: float) -> list[Json]:
        """A diverging path ends at its first point above `ceiling`. Drawn on, it would scribble over all."""
        return [track.mark("path", ceiling=ceiling) for track in self.tracks]

    def leaving_time(self) -> float:
        """When the first track is first out of the bowl."""
        inside = np.logical_and.accumulate(self.landscape.radii(self.paths[0]) <= self.rim)
        return float(self.tracks[0].clock[min(int(inside.sum()), len(inside) - 1)])
