"""What a rig was found to be, in a few words, so that a mistake is seen before anything is taught."""

import numpy as np

from creature_teacher.anatomy.anatomy import Anatomy


def findings(anatomy: Anatomy) -> str:
    """Such as "4 legs, a tail, faces +Z"."""
    counts = {"leg": len(anatomy.legs)}
    counts |= {kind: sum(chain.kind == kind for chain in anatomy.chains) for kind in ("arm", "wing", "fin", "tail")}
    words = [_counted(count, kind) for kind, count in counts.items() if count or kind == "leg"]
    axis = int(np.abs(anatomy.forward).argmax())
    about = "" if abs(anatomy.forward[axis]) > 0.99 else "about "
    return ", ".join([*words, f"faces {about}{'+' if anatomy.forward[axis] > 0 else '-'}{'XYZ'[axis]}"])


def _counted(count: int, noun: str) -> str:
    return f"{'an' if noun == 'arm' else 'a'} {noun}" if count == 1 else f"{count or 'no'} {noun}s"
