"""Makes GL objects and frees them together."""

import re
from functools import cache
from typing import Any, Protocol, TypeVar

import moderngl

from creature_teacher.formats.files.bundled import bundled

STAGE_BLOCK, VIEW_BLOCK = 0, 1
_BLOCKS = {"Stage": STAGE_BLOCK, "View": VIEW_BLOCK}


class Releasable(Protocol):
    def release(self) -> None: ...


Kept = TypeVar("Kept", bound=Releasable)


class Resources:
    def __init__(self, ctx: moderngl.Context) -> None:
        self.ctx = ctx
        self._kept: list[Releasable] = []

    def keep(self, made: Kept) -> Kept:
        self._kept.append(made)
        return made

    def release(self) -> None:
        # moderngl rebinds the last framebuffer used whenever it makes or clears another, even one since deleted.
        if any(made is self.ctx.fbo for made in self._kept):
            (self.ctx.screen or self.ctx.extra).use()
        while self._kept:
            self._kept.pop().release()

    def program(
        self,
        vertex: str,
        fragment: str | None = None,
        *,
        define: str | None = None,
        samplers: tuple[str, ...] = (),
        captured: tuple[str, ...] = (),
    ) -> Any:
        """From files in `shaders`. The samplers read texture units 0, 1, 2... in the order given."""
        header = "#version 330 core\n" + (f"#define {define}\n" if define else "")
        program: Any = self.ctx.program(
            vertex_shader=header + _source(vertex),
            fragment_shader=header + _source(fragment) if fragment else None,
            varyings=captured,
        )
        # Drivers differ in which unused names they keep.
        for unit, name in enumerate(samplers):
            if program.get(name, None) is not None:
                program[name].value = unit
        for name, binding in _BLOCKS.items():
            if program.get(name, None) is not None:
                program[name].binding = binding
        return self.keep(program)

    def quad(self, vertex: str, fragment: str) -> Any:
        """A vertex array of four corners that the vertex shader places. It samples texture unit 0 if any."""
        quad: Any = self.ctx.vertex_array(self.program(vertex, fragment), [], mode=moderngl.TRIANGLE_STRIP)
        quad.vertices = 4
        return self.keep(quad)


def blend_premultiplied(ctx: moderngl.Context) -> None:
    ctx.blend_equation = moderngl.FUNC_ADD, moderngl.FUNC_ADD
    ctx.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA


@cache
def _source(name: str) -> str:
    text = bundled("shaders", name).read_text(encoding="utf-8")
    return re.sub(r'^#include "(.+)"$', lambda line: _source(line[1]), text, flags=re.MULTILINE)
