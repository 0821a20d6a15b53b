"""Which nodes move each vertex."""

import numpy as np

from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.limits import MAX_BINDINGS, MAX_JOINTS, MAX_MAGNITUDE, require_at_most
from creature_teacher.formats.gltf.accessors import Accessors
from creature_teacher.maths.arrays import Floats, Ints

# Eight-bit weights and ones printed to two decimals miss one by this much without anything being wrong.
_WEIGHT_SUM_TOLERANCE = 0.02


class Bindings:
    """The model's distinct pairs of node and inverse bind matrix. Exporters often copy one skin for every mesh."""

    def __init__(self, gltf_json: Json, accessors: Accessors, flaws: Flaws) -> None:
        self._document = gltf_json
        self._accessors = accessors
        self._flaws = flaws
        self._numbers: dict[tuple[int, bytes], int] = {}
        self._of_skin: dict[int, Ints] = {}

    def arrays(self) -> tuple[Ints, Floats]:
        """Model.binding_nodes and Model.node_from_bound."""
        matrices = np.frombuffer(b"".join(matrix for _, matrix in self._numbers)).reshape(-1, 4, 4)
        return np.array([node for node, _ in self._numbers]), matrices.copy()

    def rigid(self, node: int, vertex_count: int) -> tuple[Ints, Floats]:
        shape = (vertex_count, 1)
        return np.full(shape, self._number(node, np.eye(4)), np.int32), np.ones(shape, np.float32)

    def skinned(self, skin: int, joints: Floats, weights: Floats, name: str) -> tuple[Ints, Floats]:
        """Mesh.bindings and Mesh.weights from the file's joint numbers and weights."""
        self._accessors.spend(8 * joints.size)
        numbers = self.skin(skin)
        known = (joints >= 0) & (joints < len(numbers))
        if (weights[~known] > 0).any():
            self._flaws.note("some weights name joints that do not exist, and are ignored", name)
        weights = np.where(known, np.maximum(weights, 0), np.float32(0))
        totals = weights.sum(1)
        unweighted = totals < 1e-12
        if unweighted.any():
            self._flaws.note("some vertices have no weights, and follow their first joint", name)
            weights[unweighted, 0] = totals[unweighted] = 1
        if (np.abs(totals - 1) > _WEIGHT_SUM_TOLERANCE).any():
            self._flaws.note("some skin weights do not sum to one, and are rescaled", name)
        weights /= totals[:, None]
        heaviest = np.argsort(-weights, axis=1, kind="stable")[:, : np.count_nonzero(weights, axis=1).max()]
        bindings = numbers[np.take_along_axis(np.where(known, joints, 0), heaviest, 1).astype(np.intp)]
        return bindings, np.take_along_axis(weights, heaviest, 1)

    def skin(self, index: int) -> Ints:
        if index not in self._of_skin:
            skin = self._document["skins"][index]
            require_at_most(len(skin["joints"]), MAX_JOINTS, "joints")
            pairs = zip(skin["joints"], self.inverse_binds(skin), strict=True)
            self._of_skin[index] = np.array([self._number(*pair) for pair in pairs], np.int32)
        return self._of_skin[index]

    def inverse_binds(self, skin: Json) -> Floats:
        matrices = np.tile(np.eye(4), (len(skin["joints"]), 1, 1))
        if "inverseBindMatrices" not in skin:
            return matrices
        given = self._accessors.floats(skin["inverseBindMatrices"])[: len(matrices)]
        given = given.reshape(-1, 4, 4).transpose(0, 2, 1) if given.shape[1] == 16 else matrices[:0]
        sound = np.flatnonzero((np.abs(given) <= MAX_MAGNITUDE).all((1, 2)))
        if len(sound) < len(matrices):
            self._flaws.note("some joints have no usable bind pose, so their skin may be out of place")
        matrices[sound, :3] = given[sound, :3]
        return matrices

    def _number(self, node: int, node_from_bound: Floats) -> int:
        number = self._numbers.setdefault((node, node_from_bound.tobytes()), len(self._numbers))
        require_at_most(len(self._numbers), MAX_BINDINGS, "bind poses")
        return number
