"""Draws ImGui's triangles into a texture through moderngl."""

import ctypes
from typing import Any

import moderngl
from imgui_bundle import imgui

from creature_teacher.formats.files.bundled import bundled

_STATUS = imgui.ImTextureStatus


class Painter:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        vertex, fragment = (bundled("shaders", f"panel.{stage}").read_text("utf-8") for stage in ("vert", "frag"))
        self._program = ctx.program(vertex_shader=vertex, fragment_shader=fragment)
        self._vertices = ctx.buffer(reserve=imgui.VERTEX_SIZE, dynamic=True)
        self._indices = ctx.buffer(reserve=imgui.INDEX_SIZE, dynamic=True)
        layout = [(self._vertices, "2f 2f 4f1", "position", "uv", "colour")]
        self._triangles = ctx.vertex_array(self._program, layout, self._indices, imgui.INDEX_SIZE)
        self._atlases: dict[int, moderngl.Texture] = {}
        self.texture = ctx.texture((1, 1), 4, bytes(4))
        self._target = ctx.framebuffer([self.texture])

    def paint(self, data: imgui.ImDrawData, size_px: tuple[int, int], scale: float) -> None:
        """Leaves the bound framebuffer as it was, with depth testing, culling and blending off."""
        ctx, before = self._ctx, self._ctx.fbo
        if size_px != self.texture.size:
            self._target.release()
            self.texture.release()
            self.texture = ctx.texture(size_px, 4)
            self.texture.repeat_x = self.texture.repeat_y = False
            self._target = ctx.framebuffer([self.texture])
        self._target.use()
        self._target.scissor = (0, 0, *size_px)
        self._target.clear()
        ctx.enable_only(moderngl.BLEND)
        ctx.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self._program["size"] = (size_px[0] / scale, size_px[1] / scale)
        for commands in data.cmd_lists:
            self._paint_list(commands, size_px[1], scale)
        ctx.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        ctx.enable_only(moderngl.NOTHING)
        if before is not None and not isinstance(before.mglo, moderngl.InvalidObject):
            before.use()

    def _paint_list(self, commands: imgui.ImDrawList, height_px: int, scale: float) -> None:
        _upload(self._vertices, commands.vtx_buffer.data_address(), commands.vtx_buffer.size() * imgui.VERTEX_SIZE)
        _upload(self._indices, commands.idx_buffer.data_address(), commands.idx_buffer.size() * imgui.INDEX_SIZE)
        buffer = commands.cmd_buffer
        for index in range(buffer.size()):
            command = buffer[index]
            clip = command.clip_rect
            left, top, right, bottom = (round(edge * scale) for edge in (clip.x, clip.y, clip.z, clip.w))
            if command.elem_count and right > left and bottom > top:
                self._target.scissor = (left, height_px - bottom, right - left, bottom - top)
                self._atlases[command.get_tex_id()].use(0)
                self._triangles.render(moderngl.TRIANGLES, command.elem_count, command.idx_offset)

    def update_atlases(self) -> None:
        """ImGui draws glyphs as they are first needed. Call this after each of its frames, painted or not."""
        textures = imgui.get_platform_io().textures
        for index in range(textures.size()):
            atlas = textures[index]
            if atlas.status == _STATUS.want_create:
                made = self._ctx.texture((atlas.width, atlas.height), 1, atlas.get_pixels_array())
                made.swizzle = "111R"
                self._atlases[made.glo] = made
                atlas.set_tex_id(made.glo)
                atlas.set_status(_STATUS.ok)
            elif atlas.status == _STATUS.want_updates:
                area = atlas.update_rect
                rows = atlas.get_pixels_array().reshape(atlas.height, -1)[area.y : area.y + area.h]
                self._atlases[atlas.tex_id].write(rows, (0, area.y, atlas.width, area.h))
                atlas.set_status(_STATUS.ok)
            elif atlas.status == _STATUS.want_destroy and atlas.unused_frames > 0:
                self._atlases.pop(atlas.tex_id).release()
                atlas.set_tex_id(0)
                atlas.set_status(_STATUS.destroyed)

    def release(self) -> None:
        owned: list[Any] = [self._triangles, self._vertices, self._indices, self._program, self._target, self.texture]
        for resource in (*owned, *self._atlases.values()):
            resource.release()


def _upload(buffer: moderngl.Buffer, address: int, size: int) -> None:
    if size:
        buffer.orphan(size)
        buffer.write(ctypes.string_at(address, size))
