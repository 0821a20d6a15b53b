"""Draws the creature: in its own colours, as a ghost, or into its shadow."""

from typing import Any

import moderngl
import numpy as np

from creature_teacher.anatomy.rig import Rig
from creature_teacher.render.packing import SURFACE_LAYOUT, Batch, batched_triangles, surface_vertices
from creature_teacher.render.resources import Resources
from creature_teacher.render.skinning import POSED_LAYOUT, GpuSkinning, skinning_program
from creature_teacher.render.textures import Textures

_Draw = tuple[moderngl.Texture, moderngl.Texture, Batch]  # with its colour map and glow map


class BodyPrograms:
    """Shared by every rig that a renderer shows."""

    def __init__(self, resources: Resources) -> None:
        maps = ("colour_map", "glow_map")
        self.skinning = skinning_program(resources)
        self.passes = {
            name: resources.program("creature.vert", "creature.frag", define=name, samplers=maps)
            for name in ("DEPTH", "INNER", "SOLID", "SHEER")
        }
        self.passes["SHADOW"] = resources.program("shadow.vert", "shadow.frag", samplers=maps)


class CreaturePass:
    """One rig on the GPU."""

    def __init__(self, resources: Resources, programs: BodyPrograms, rig: Rig) -> None:
        ctx, keep = resources.ctx, resources.keep
        self.rig = rig
        self._ctx = ctx
        self.skin = GpuSkinning(resources, programs.skinning, rig)
        indices, batches = batched_triangles(rig.model)
        self._indices = index_buffer = keep(ctx.buffer(indices))
        self._hidden_meshes: frozenset[int] = frozenset()
        surface = keep(ctx.buffer(surface_vertices(rig.model).view(np.uint8)))
        content = [(self.skin.posed, *POSED_LAYOUT), (surface, *SURFACE_LAYOUT)]
        self._passes: dict[str, Any] = {
            name: keep(ctx.vertex_array(program, content, index_buffer, skip_errors=True))
            for name, program in programs.passes.items()
        }
        textures = Textures(resources)
        self._all: list[_Draw] = []
        self._blended: list[_Draw] = []
        for batch in batches:
            maps = textures.colour_map(batch.look.colour_map), textures.glow_map(batch.look.glow_map)
            self._all.append((*maps, batch))
            if batch.look.blended:
                self._blended.append(self._all[-1])

    def hide_meshes(self, nodes: frozenset[int]) -> None:
        if nodes != self._hidden_meshes:
            self._indices.write(batched_triangles(self.rig.model, nodes)[0])
            self._hidden_meshes = nodes

    def cast_shadow(self) -> None:
        self._run("SHADOW", self._all)

    def draw(self, canvas: moderngl.Framebuffer, ghost: float) -> None:
        """Leaves the depth of its nearest solid surface, and depth writing off."""
        canvas.depth_mask = True
        self._run("DEPTH" if ghost > 0 else "SOLID", self._all)
        canvas.depth_mask = False
        if ghost > 0:
            self._ctx.depth_func = ">"
            self._run("INNER", self._all)
            self._ctx.depth_func = "<="
            self._run("SOLID", self._all)
        self._run("SHEER", self._blended)

    def _run(self, name: str, draws: list[_Draw]) -> None:
        vertices = self._passes[name]
        # Culling only saves work: the shader drops back faces itself, and knows which a reflection has reversed.
        may_cull = name != "SHADOW" and not self.skin.any_reflected
        for colour_map, glow_map, batch in draws:
            (self._ctx.enable if may_cull and not batch.look.double_sided else self._ctx.disable)(moderngl.CULL_FACE)
            colour_map.use(0)
            glow_map.use(1)
            vertices.render(moderngl.TRIANGLES, batch.index_count, batch.first_index)
        self._ctx.disable(moderngl.CULL_FACE)
