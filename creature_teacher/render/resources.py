"""Makes GL objects and frees them together."""

import re
from functools import cache, cached_property
from typing import Any, Protocol, TypeVar

import moderngl

from creature_teacher.formats.files.bundled import bundled
from creature_teacher.render.bindings import BLOCKS, UNITS, bindings_of


class Releasable(Protocol):
    def release(self) -> None: ...


Kept = TypeVar("Kept", bound=Releasable)


class Resources:
    def __init__(self, ctx: moderngl.Context) -> None:
        self.ctx, self.bindings = ctx, bindings_of(ctx)
        self._kept: list[Releasable] = []
        self._programs: dict[tuple[object, ...], Any] = {}

    def keep(self, made: Kept) -> Kept:
        self._kept.append(made)
        return made

    def release(self) -> None:
        # moderngl rebinds the last framebuffer used whenever it makes or clears another, even one since deleted.
        if any(made is self.ctx.fbo for made in self._kept):
            (self.ctx.screen or self.ctx.extra).use()
        while self._kept:
            self._kept.pop().release()
        self._programs.clear()
        self.bindings.release()

    def program(
        self, vertex: str, fragment: str | None = None, defines: tuple[str, ...] = (), captured: tuple[str, ...] = ()
    ) -> Any:
        """From files in `shaders`, compiled when it is first asked for."""
        key = (vertex, fragment, defines)
        if key not in self._programs:
            header = "#version 330 core\n" + "".join(f"#define {name}\n" for name in defines)
            program: Any = self.ctx.program(
                vertex_shader=header + _source(vertex),
                fragment_shader=header + _source(fragment) if fragment else None,
                varyings=captured,
            )
            for name in program:
                if name in UNITS:
                    program[name].value = UNITS[name]
                elif name in BLOCKS:
                    program[name].binding = BLOCKS[name]
            self._programs[key] = self.keep(program)
        return self._programs[key]


class Quad:
    """Squares that the vertex shader places. Its program is compiled when it is first drawn."""

    def __init__(self, resources: Resources, vertex: str, fragment: str) -> None:
        self._resources, self._shaders = resources, (vertex, fragment)

    @cached_property
    def program(self) -> Any:
        return self._resources.program(*self._shaders)

    @cached_property
    def _corners(self) -> Any:
        return self._resources.keep(self._resources.ctx.vertex_array(self.program, []))

    def draw(self, number: int = 0, instances: int = 1) -> None:
        """The shader reads `number` as `square()`, which costs less than writing a uniform."""
        self._corners.render(moderngl.TRIANGLE_STRIP, 4, 4 * number, instances)


def blend_premultiplied(ctx: moderngl.Context) -> None:
    ctx.blend_equation = moderngl.FUNC_ADD, moderngl.FUNC_ADD
    ctx.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA


@cache
def _source(name: str) -> str:
    text = bundled("shaders", name).read_text(encoding="utf-8")
    return re.sub(r'^#include "(.+)"$', lambda line: _source(line[1]), text, flags=re.MULTILINE)
