"""Whether picking slows with the size of the mesh."""

from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.findings import Finding
from benchmarks.specimens import tube_glb
from benchmarks.timing import least_s
from creature_teacher.formats.models.reading import rig_from_glb
from creature_teacher.teaching.picking import Picker

_PLACES = 16


def _picking(vertex_count: int) -> Callable[[], None]:
    """At each place along the tube: a picker for the pose, then a near hand, a sweep and a ray."""
    rig = rig_from_glb(tube_glb(vertex_count), "tube")
    posed = np.tile(np.eye(4), (len(rig.skeleton.parents), 1, 1))
    places = np.linspace((1.2, 1.0, 0.3), (0.3, rig.bounds[1, 1] - 2, 1.2), _PLACES)

    def pick() -> None:
        for place in places:
            picker = Picker(rig, posed)
            outwards = place * (1, 0, 1)
            assert picker.nearest(place) and picker.swept(place, place - outwards, 0.5)
            assert picker.pointed(place + 10 * outwards, -outwards)

    return pick


def measure() -> Iterator[Finding]:
    small_s, large_s = least_s(_picking(50_000), _picking(500_000))
    detail = f"{large_s / _PLACES * 1e6:.0f} us against {small_s / _PLACES * 1e6:.0f} us"
    yield Finding("Picking at 500,000 vertices against 50,000", large_s / small_s, "x", 2, detail)
