"""Draws the creature: in its own colours, as a ghost, or into its shadow."""

import math
from typing import Any, Literal, NamedTuple, get_args

import moderngl
import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.maths import transforms
from creature_teacher.maths.arrays import Floats
from creature_teacher.model.meshes import Mesh
from creature_teacher.model.model import Model
from creature_teacher.render import packing
from creature_teacher.render.bindings import MAPS
from creature_teacher.render.resources import Resources
from creature_teacher.render.skinning import POSED_LAYOUT, GpuSkinning, SkinningProgram
from creature_teacher.render.textures import Textures
from creature_teacher.studio.view.scene import Figure

Pass = Literal["SHADOW", "DEPTH", "INNER", "SOLID", "SHEER"]  # as in creature.frag
_PLAIN, _COLOURED, _DETAILED = (), ("COLOUR_MAP",), ("COLOUR_MAP", "DETAIL_MAPS")
_SHADING = ("SOLID", "SHEER")
# Each takes draw calls of its own. A file with more has usually marked its whole opaque body as blended.
MOST_SORTED_MESHES = 24


class _Draw(NamedTuple):
    vertices: Any
    maps: tuple[moderngl.Texture, ...]
    culls: bool
    index_count: int
    first_index: int


def warm_up(shared: Resources) -> None:
    """Compiles every variant."""
    for name in get_args(Pass):
        for variant in (_PLAIN, _COLOURED, _DETAILED) if name in _SHADING else (_PLAIN, _COLOURED):
            _program(shared, name, variant)


def _program(shared: Resources, name: Pass, variant: tuple[str, ...]) -> Any:
    stem = "shadow" if name == "SHADOW" else "creature"
    return shared.program(f"{stem}.vert", f"{stem}.frag", (name, *variant))


def _variant(name: Pass, look: packing.Look) -> tuple[str, ...]:
    """The passes that shade nothing need only to know where the holes are."""
    if name in _SHADING and look.is_detailed:
        return _DETAILED
    return _COLOURED if look.maps[0] and (name in _SHADING or look.alpha_mode != "OPAQUE") else _PLAIN


class CreaturePass:
    """One rig on the GPU. `shared` holds the programs, which outlive it."""

    def __init__(self, shared: Resources, skinning: SkinningProgram, rig: Rig) -> None:
        self.rig, self._shared, self._ctx = rig, shared, shared.ctx
        self._own = Resources(self._ctx)
        try:
            self._upload(skinning)
        except BaseException:
            self.release()
            raise
        self._hidden_meshes: frozenset[int] = frozenset()
        self._may_cull = not _may_reflect(rig.model)
        self._arrays: dict[object, Any] = {}
        self._draws: dict[Pass, list[_Draw]] = {}
        blended = [batch for batch in self._batches if batch.look.alpha_mode == "BLEND"]
        self._is_sorted = 1 < sum(len(batch.meshes) for batch in blended) <= MOST_SORTED_MESHES
        self._sheer = [each for batch in blended for each in batch.by_mesh()] if self._is_sorted else blended
        middles = [_middle(batch.meshes[0]) for batch in self._sheer]
        self._middle_bindings = np.array([binding for binding, _ in middles], int)
        self._middles = np.array([point for _, point in middles])
        self._middles_m: list[list[float]] = []

    def release(self) -> None:
        self._own.release()

    def pose(self, figure: Figure) -> None:
        if figure.hidden_meshes != self._hidden_meshes:
            self._indices.write(packing.batched_triangles(self.rig.model, figure.hidden_meshes)[0])
            self._hidden_meshes = figure.hidden_meshes
        self.skin.pose(figure)
        if self._is_sorted:
            room_from_bound = figure.room_from_model @ figure.skin_matrices[self._middle_bindings]
            self._middles_m = transforms.apply(room_from_bound, self._middles).tolist()

    def cast_shadow(self) -> None:
        self._run(self._draws_of("SHADOW"))

    def draw(self, canvas: moderngl.Framebuffer, ghost: float, room_from_eye: Floats) -> None:
        """Leaves the depth of its nearest solid surface, and depth writing off."""
        canvas.depth_mask = True
        self._run(self._draws_of("DEPTH" if ghost > 0 else "SOLID"))
        canvas.depth_mask = False
        if ghost > 0:
            self._ctx.depth_func = ">"
            self._run(self._draws_of("INNER"))
            self._ctx.depth_func = "<="
            self._run(self._draws_of("SOLID"))
        if self._sheer:
            self._draw_sheer(room_from_eye[:3, 3].tolist())

    def _upload(self, skinning: SkinningProgram) -> None:
        ctx, keep, model = self._ctx, self._own.keep, self.rig.model
        self.skin = GpuSkinning(self._own, skinning, self.rig)
        indices, self._batches = packing.batched_triangles(model)
        self._indices = keep(ctx.buffer(indices))
        surface = keep(ctx.buffer(packing.surface_vertices(model).view(np.uint8)))
        self._content: list[Any] = [(self.skin.posed, *POSED_LAYOUT), (surface, *packing.SURFACE_LAYOUT)]
        if any(batch.look.is_detailed for batch in self._batches):
            detail = keep(ctx.buffer(packing.detail_vertices(model).view(np.uint8)))
            self._content.append((detail, *packing.DETAIL_LAYOUT))
        textures = Textures(self._own)
        self._maps = {batch.look: textures.of(batch.look) for batch in self._batches}

    def _draw_sheer(self, eye_m: list[float]) -> None:
        """The farthest mesh first, and the far side of each before its near side."""
        draws, order = self._draws_of("SHEER"), list(range(len(self._sheer)))
        if self._is_sorted:
            order.sort(key=lambda index: -math.dist(self._middles_m[index], eye_m))
        for index in order:
            if self._sheer[index].look.double_sided:
                self._ctx.enable(moderngl.CULL_FACE)
                self._ctx.cull_face = "front"
                self._run([draws[index]])
                self._ctx.cull_face = "back"
            self._run([draws[index]])
            self._ctx.disable(moderngl.CULL_FACE)

    def _draws_of(self, name: Pass) -> list[_Draw]:
        if name not in self._draws:
            draws: list[_Draw] = []
            for batch in self._sheer if name == "SHEER" else self._batches:
                variant = _variant(name, batch.look)
                maps = self._maps[batch.look] if variant else ()
                culls = self._may_cull and name != "SHADOW" and not batch.look.double_sided
                draw = _Draw(self._array(name, variant), maps, culls, batch.index_count, batch.first_index)
                if draws and name != "SHEER" and draws[-1][:3] == draw[:3]:
                    draws[-1] = draws[-1]._replace(index_count=draws[-1].index_count + draw.index_count)
                else:
                    draws.append(draw)
            self._draws[name] = draws
        return self._draws[name]

    def _array(self, name: Pass, variant: tuple[str, ...]) -> Any:
        if (name, variant) not in self._arrays:
            program = _program(self._shared, name, variant)
            array = self._ctx.vertex_array(program, self._content, self._indices, skip_errors=True)
            self._arrays[name, variant] = self._own.keep(array)
        return self._arrays[name, variant]

    def _run(self, draws: list[_Draw]) -> None:
        """Culling only saves work: the shader drops back faces itself, and knows which a reflection has reversed."""
        ctx = self._ctx
        for vertices, maps, culls, index_count, first_index in draws:
            if maps:
                self._shared.bindings.textures(MAPS, maps)
            if culls:
                ctx.enable(moderngl.CULL_FACE)
            vertices.render(moderngl.TRIANGLES, index_count, first_index)
            if culls:
                ctx.disable(moderngl.CULL_FACE)


def _may_reflect(model: Model) -> bool:
    """At rest or in one of its clips. No layer turns a part inside out."""
    scales = (track.values for clip in model.clips for track in clip.tracks if track.path == "scale")
    at_rest = model.skin_matrices(model.skeleton.model_from_rest_node)
    return bool((transforms.determinant(at_rest) <= 0).any()) or any((values < 0).any() for values in scales)


def _middle(mesh: Mesh) -> tuple[int, Floats]:
    """The middle of its bounds, and the binding that moves the vertex nearest there."""
    middle = (mesh.positions.min(0) + mesh.positions.max(0)) / 2
    return int(mesh.bindings[np.abs(mesh.positions - middle).sum(1).argmin(), 0]), middle
