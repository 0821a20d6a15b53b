"""Two bodies need not face the same way."""

import numpy as np

from creature_teacher.anatomy.rig import Rig


def facing_turn(source: Rig, target: Rig) -> float:
    """The angle about +Y that makes the source face as the target does."""
    (x, _, z), (to_x, _, to_z) = source.anatomy.forward, target.anatomy.forward
    return float(np.arctan2(to_x, to_z) - np.arctan2(x, z))
