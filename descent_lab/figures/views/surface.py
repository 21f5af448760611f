"""The cost surface: a bowl cut at one cost, or a handout's rectangular window."""

import numpy as np

from descent_lab.figures import style
from descent_lab.figures.packing import Json, Near
from descent_lab.figures.style import Array
from descent_lab.figures.terrain import Terrain
from descent_lab.figures.views.solid import Space, solid_layout, solid_spec
from descent_lab.messages import _

Window = tuple[tuple[float, float], tuple[float, float]]

_SHADES = [[0, "var(--gd-low)"], [0.3, "var(--gd-middle)"], [1, "var(--gd-high)"]]
_RINGS = (0.2, 0.4, 0.6, 0.8, 1.0)
_FLOOR = -0.05
# The floor's corners are cut off, which leaves more of the view to the bowl.
_FLOOR_REACH = (1.1, 1.27)
# A valley is drawn at most this many times as long as it is wide, or the path in it would be a sliver.
_MOST_SLENDER = 2.3
# A valley that is this many times as long as it is wide, and as its paths, is shown without its ends.
_ENDLESS = 8
# In degrees. The lower the camera, the more of a wide view the bowl fills.
_ELEVATIONS = (26, 48)


def surface_view(terrain: Terrain, window: Window | None) -> Json:
    note = terrain.note()
    bowl = _bowl(terrain)
    variants = {"window": _window(terrain, np.array(window, dtype=float).T)} if window else {}
    hint = "" if note else _("Drag to turn it.")
    spec = style.view("surface", _("Cost surface"), [], {}, note=note, hint=hint, probes=True)
    return spec | bowl | {"options": list(variants), "variants": variants}


def _bowl(terrain: Terrain) -> Json:
    landscape, valley, rim = terrain.landscape, terrain.valley, terrain.rim
    gentle, steep = valley.slopes
    places = valley.places(terrain.framed)
    reach = np.abs(places[:, 0]).max()
    width = rim / steep if steep else 1.0
    closed = gentle * _ENDLESS * max(reach, width) > rim
    length = rim / gentle if closed else max(1.4 * reach, 3 * width)
    # The start goes on the far side, where the slope faces the viewer.
    facing = -1.0 if places[0, 0] > 1e-9 * length else 1.0
    moves = facing * valley.moves * [[length], [width]]
    space = Space(landscape.minimum, moves, landscape.problem.best_cost, landscape.cost_at(rim))

    # Both are even in angle, so that the mesh is finest at the rim, where it bends most.
    along, across = np.meshgrid(*[np.sin(np.linspace(-np.pi / 2, np.pi / 2, count)) for count in (41, 25)])
    bend = 1.0 if closed else gentle * length / rim
    across *= np.sqrt(1 - (bend * along) ** 2)
    root = np.diag([bend, float(steep > 0)])
    slender = min(np.sqrt(length / width), _MOST_SLENDER)
    halves = np.linalg.norm(moves, axis=0) if closed else np.abs(moves).sum(axis=0)
    size = np.array([slender, 1, 0.5 * slender**0.45])
    camera = _camera(space.places(terrain.framed), np.diag(root), size)
    shape = {"size": size.tolist(), "camera": camera, "shell": {"centre": [0, 0], "root": root}}
    mesh = along, across, (bend * along) ** 2 + (root[1, 1] * across) ** 2
    return _surface(terrain, space, mesh, 1.03 * halves, rim, 1.02 * length, shape)


def _camera(places: Array, bends: Array, size: Array) -> Json:
    """A little to one side of the valley, and as low as it can be with all these places seen over the rim."""
    inside = places * bends
    depths = np.maximum(1 - np.sum(inside**2, axis=1), 1e-3)
    aside = 4 + 10 * size[0]
    slopes = {}
    for azimuth in (-aside, aside):
        sight = np.array([np.cos(np.radians(azimuth)), np.sin(np.radians(azimuth))]) / size[:2] * bends
        ahead, square = inside @ sight, sight @ sight or 1.0
        to_rim = (np.sqrt(ahead**2 + square * depths) - ahead) / square
        slopes[azimuth] = np.max(size[2] * depths / to_rim)
    azimuth = aside if slopes[aside] < 0.95 * slopes[-aside] else -aside
    return {
        "azimuth": azimuth,
        "elevation": np.clip(np.degrees(np.arctan(1.33 * slopes[azimuth])), *_ELEVATIONS),
    }


def _window(terrain: Terrain, corners: Array) -> Json:
    landscape = terrain.landscape
    along, across = np.meshgrid(*[np.linspace(-1, 1, 21)] * 2)
    centre, halves = corners.mean(axis=0), np.ptp(corners, axis=0) / 2
    points = centre + np.stack([along, across], axis=-1) * halves
    rim = float(landscape.radii(points).max())
    space = Space.box(corners[0], corners[1], landscape.problem.best_cost, landscape.cost_at(rim))
    shape = {
        "size": [1, 1, 1.0],
        "camera": {"azimuth": -58.0, "elevation": 24.0},
        "shell": {"centre": space.places(landscape.minimum), "root": landscape.root * halves / rim},
    }
    mesh = along, across, space.heights(landscape.heights(points))
    longest = float(np.abs(terrain.valley.places(points)[..., 0]).max())
    return _surface(terrain, space, mesh, halves, rim, longest, shape)


def _surface(
    terrain: Terrain,
    space: Space,
    mesh: tuple[Array, ...],
    halves: Array,
    rim: float,
    longest: float,
    shape: Json,
) -> Json:
    """The parts of a view that differ between the bowl and the window."""
    landscape = terrain.landscape
    edges = [np.column_stack([part[side] for part in mesh]) for side in (0, -1, np.s_[:, 0], np.s_[:, -1])]
    lines = [_line(edge, "var(--gd-rim)", 1.4) for edge in edges]
    for share in _RINGS * bool(terrain.valley.slopes.any()):
        ring = space.places(terrain.valley.contour(share * rim, longest, 161))
        ring[np.abs(ring).max(axis=1) > 1.001] = np.nan
        lines.append(_line(np.insert(ring, 2, _FLOOR, axis=1), "var(--gd-shadow)", 1, behind=0))
        if share < 1:
            lines.append(_line(np.insert(ring, 2, share**2, axis=1), "var(--gd-ring)", 1))
    spots = [
        {"point": [*spot.point, landscape.heights(spot.point)], "color": spot.color, "hollow": spot.hollow}
        for spot in terrain.minima
        if np.abs(space.places(spot.point)).max() <= 1 and landscape.radii(spot.point) <= rim
    ]
    titles = [*terrain.titles, _("cost")]
    outline = np.vstack(edges)
    solid = solid_spec(
        space,
        titles,
        halves,
        floor=_FLOOR,
        reach=_FLOOR_REACH,
        lines=lines,
        spots=spots,
        outline=Near(outline),
        **shape,
    )
    figure = {"data": [_skin(*mesh)], "layout": solid_layout()}
    return {"figure": figure, "solid": solid, "marks": terrain.path_marks(space.top)}


def _skin(along: Array, across: Array, heights: Array) -> Json:
    """Two triangles for each cell. Plotly's `surface` would make sixteen times as many, and turn slowly."""
    points = np.arange(heights.size, dtype=np.uint16).reshape(heights.shape)
    near, left, right, far = points[:-1, :-1], points[:-1, 1:], points[1:, :-1], points[1:, 1:]
    return {
        "type": "mesh3d",
        "x": Near(along.ravel()),
        "y": Near(across.ravel()),
        "z": Near(heights.ravel()),
        "i": np.append(near, near),
        "j": np.append(left, far),
        "k": np.append(far, right),
        "intensity": Near(heights.ravel()),
        "cmin": 0,
        "cmax": 1,
        "colorscale": _SHADES,
        "showscale": False,
        "lighting": {"ambient": 0.98, "diffuse": 0.03, "specular": 0, "fresnel": 0},
        "hoverinfo": "skip",
    }


def _line(places: Array, color: str, width: float, behind: float = 0.3) -> Json:
    """`behind` is how strongly it shows through the surface."""
    return {"places": Near(places), "color": color, "width": width, "behind": behind}
