"""A take as motion capture holds it: a tree of some joints, each of which has the model's axes at rest."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.formats.takes.baking import Take
from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import Floats, Ints
from creature_teacher.motion.evaluation.sampling import poses_at_once, runs


@dataclass(frozen=True, eq=False)
class Joints:
    """Depth first. Where there are several roots, the first is an added one, at node -1."""

    nodes: Ints
    parents: Ints  # among these; -1 for the first
    positions: Floats  # (J, 3) at rest, model space

    @staticmethod
    def of(rig: Rig, nodes: Iterable[int]) -> "Joints":
        skeleton, chosen = rig.skeleton, set(nodes)
        children: dict[int, list[int]] = {node: [] for node in (-1, *chosen)}
        for node in sorted(chosen):
            children[next((above for above in skeleton.lineage(node)[1:] if above in chosen), -1)].append(node)
        order, waiting = [], [(children[-1][0] if len(children[-1]) == 1 else -1, -1)]
        while waiting:
            order.append(waiting.pop())
            waiting += [(child, len(order) - 1) for child in reversed(children[order[-1][0]])]
        listed, parents = np.array(order).T
        return Joints(listed, parents, np.where(listed[:, None] < 0, 0.0, skeleton.model_from_rest_node[listed, :3, 3]))

    @property
    def offsets(self) -> Floats:
        """(J, 3) from the parent at rest; zero for the first."""
        return self.positions - self.positions[np.maximum(self.parents, 0)]

    def motion(self, rig: Rig, take: Take) -> tuple[Floats, Floats]:
        """Each joint's position (T, J, 3) and rotation (T, J, 4) in its parent's frame."""
        pieces = [self._motion(rig, take, keys) for keys in runs(take.table.frames + 1, poses_at_once(rig))]
        places, turns = (np.concatenate(each) for each in zip(*pieces, strict=True))
        return places, quat.continuous(turns)

    def _motion(self, rig: Rig, take: Take, keys: slice) -> tuple[Floats, Floats]:
        posed = rig.skeleton.model_from_node(take.poses[keys])[:, self.nodes]
        posed_from_rest = posed @ transforms.invert(rig.skeleton.model_from_rest_node[self.nodes])
        turns, positions = transforms.decompose(posed_from_rest)[1], posed[..., :3, 3]
        if self.nodes[0] < 0:
            travel, heading_rad = take.root_path
            positions[:, 0], turns[:, 0] = travel[keys], quat.about_y(heading_rad[keys])
        to_parent, origins = quat.inverse(turns[:, self.parents]), positions[:, self.parents]
        to_parent[:, 0], origins[:, 0] = quat.IDENTITY, 0.0
        return quat.rotate(to_parent, positions - origins), quat.mul(to_parent, turns)
