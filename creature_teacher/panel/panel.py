"""The panel: state and events in, a texture and actions out. It changes nothing itself."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import moderngl
from imgui_bundle import ImVec2, imgui

from creature_teacher.controls.frame import Action
from creature_teacher.controls.pointer import AWAY, PanelEvent, PointerButton, PointerMove, Scroll
from creature_teacher.panel import layout
from creature_teacher.panel.bars import messages
from creature_teacher.panel.dialogs import files
from creature_teacher.panel.dialogs.export import export_dialog
from creature_teacher.panel.dialogs.file_request import FileRequest
from creature_teacher.panel.sections import driving
from creature_teacher.panel.sections.layers import open_layer
from creature_teacher.panel.toolkit import text, theme
from creature_teacher.panel.toolkit.events import feed, in_turns
from creature_teacher.panel.toolkit.fonts import Fonts
from creature_teacher.panel.toolkit.painter import Painter
from creature_teacher.panel.toolkit.ui import Box, Memory, Ui
from creature_teacher.studio.actions.table import aimed_at
from creature_teacher.studio.state import State
from creature_teacher.studio.view.shell_status import ShellStatus

Asked = Literal["open", "borrow", "save", "export"]

_PLAYHEAD_S, _HEADSET_PLAYHEAD_S = 1 / 31, 1 / 15
_HEADSET_POINTER_S = 1 / 31  # a ray trembles, so it would otherwise rebuild the panel on every frame
_TIP_DELAY_S = 0.45
_SETTLING_BUILDS = 2  # ImGui sizes windows and scrollbars from what they held the frame before
_ANY_POPUP = imgui.PopupFlags_.any_popup.value


class Panel:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._imgui = imgui.create_context()
        imgui.set_current_context(self._imgui)
        io = imgui.get_io()
        io.set_ini_filename(None)
        io.config_mac_osx_behaviors = False  # The window sends Cmd as Ctrl, and this would swap them back.
        io.backend_flags |= imgui.BackendFlags_.renderer_has_textures
        io.config_input_trickle_event_queue = io.config_input_text_cursor_blink = False
        io.config_debug_highlight_id_conflicts = io.config_scrollbar_scroll_by_page = False
        self._fonts = Fonts()
        self._painter = Painter(ctx)
        self._memory = Memory()
        self._asked: Asked | None = None
        self._ui: Ui | None = None  # as last built
        self._scale = 1.0
        self._free: Box = (0, 0, 1, 1)
        self._shown: tuple[Any, ...] = ()
        self._moving: tuple[Any, ...] = ()
        self._since_build_s = self._hovered_s = 0.0
        self._builds_owed = 0
        self._pointer = self._pointer_built = AWAY
        self._holds_pointer = self._popup_is_open = self._wants_text = False
        self._pressed_outside = False
        self._tip_is_spent = False  # after a click it would only cover what the click has brought up

    @property
    def texture(self) -> moderngl.Texture:
        """Premultiplied, sRGB-encoded RGBA. A change of size makes a new one."""
        return self._painter.texture

    @property
    def wants_keyboard(self) -> bool:
        """Whether keys belong to a text field, a menu or a dialog, and so are not shortcuts."""
        return self._wants_text or self._popup_is_open

    @property
    def free_area_px(self) -> tuple[int, int, int, int]:
        """What is left for the creature: x and y from the top left, width and height."""
        left, top, right, bottom = (round(edge * self._scale) for edge in self._free)
        return left, top, max(right - left, 1), max(bottom - top, 1)

    @property
    def widgets(self) -> tuple[str, ...]:
        """The keys of all that can be clicked just now, and "page" for the part that scrolls."""
        return tuple(self._ui.placed) if self._ui else ()

    @property
    def tip_text(self) -> str | None:
        """What it says of the widget under the pointer."""
        return self._ui.tip.text if self._ui and self._ui.tip else None

    def box_px(self, key: str) -> Box | None:
        if self._ui is None or key not in self._ui.placed:
            return None
        left, top, right, bottom = (edge * self._scale for edge in self._ui.placed[key])
        return left, top, right, bottom

    def locate(self, key: str) -> tuple[float, float] | None:
        """The middle of a visible widget, in pixels from the top left."""
        box = self.box_px(key)
        return box and ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)

    def covers(self, x_px: float, y_px: float) -> bool:
        """Whether a press here belongs to the panel."""
        if self._holds_pointer or self._popup_is_open:
            return True
        x, y = x_px / self._scale, y_px / self._scale
        return self._ui is not None and any(a <= x < c and b <= y < d for a, b, c, d in self._ui.solid)

    def ask_for(self, kind: Asked) -> None:
        """Opens the dialog whose answer is an `open`, `save` or `export` action with a path."""
        self._asked = kind
        self._builds_owed = _SETTLING_BUILDS

    def aimed(self, shortcut: Action) -> Action:
        """A shortcut that acts on a layer, pointed at the one that is open in the panel rather than the newest."""
        layer = self._ui and open_layer(self._ui)
        return aimed_at(self._ui.state, shortcut, layer.id) if self._ui and layer else shortcut

    def draw(
        self,
        state: State,
        shell: ShellStatus,
        events: Sequence[PanelEvent],
        size_px: tuple[int, int],
        scale: float,
        elapsed_s: float,
    ) -> list[Action]:
        """Rebuilds the texture only if it would change."""
        imgui.set_current_context(self._imgui)
        self._since_build_s += elapsed_s
        actions: list[Action] = []
        # A move that was not worth a rebuild still says where the next press is.
        events = [self._pointer, *(event for event in events if self._concerns_us(event))]
        shown = (size_px, scale, *_what_is_shown(state, shell))
        only_moves = all(isinstance(event, PointerMove) for event in events)
        if shown != self._shown or not only_moves:
            self._builds_owed = _SETTLING_BUILDS
        # Each build in a drag makes an edit, which would call for the next build, and leave no time to bake.
        if shell.in_headset and self._holds_pointer and only_moves and self._since_build_s < _HEADSET_POINTER_S:
            return actions
        # In a headset a gesture needs all of the frame, and has a sign of the beat beside the hand.
        playhead_s = None if shell.in_headset and state.gesture else state.playhead.time_s
        on_show = state.playback.shown_plan(state.document).travel
        moving = (playhead_s, id(on_show), shell.frame_ms, shell.busy, driving.is_driving(state) and state.last_frame)
        if min(size_px) < 1 or not (self._builds_owed or self._is_due(shell, moving)):
            return actions
        if self._shown[:3] != shown[:3]:
            theme.apply(theme.HEADSET if shell.in_headset else theme.DESKTOP)
            text.forget_widths()
            self._builds_owed += 1
        if self._ui is None or self._ui.state.playback is not state.playback:
            # A large font takes several frames' time to load: better now than when a tab is first opened.
            self._fonts.need("".join((*state.rig.parts.names, *(clip.name for clip in state.document.clips))))
        self._shown, self._moving, self._scale = shown, moving, scale
        for turn in in_turns(events):
            actions += self._build(state, shell, turn, size_px)
        self._builds_owed = max(self._builds_owed - 1, self._fonts.waiting, 0)
        self._painter.paint(imgui.get_draw_data(), size_px, scale)
        return actions

    def release(self) -> None:
        if isinstance(self._memory.dialog, files.SystemDialog):
            self._memory.dialog.close()
        self._painter.release()
        text.forget_widths()
        imgui.destroy_context(self._imgui)

    def _concerns_us(self, event: PanelEvent) -> bool:
        if isinstance(event, PointerMove):
            self._pointer = event
            return True
        return not isinstance(event, Scroll) or self.covers(self._pointer.x_px, self._pointer.y_px)

    def _is_due(self, shell: ShellStatus, moving: tuple[Any, ...]) -> bool:
        """Whether something that changes smoothly has waited long enough."""
        waited_s, now, before = self._since_build_s, self._pointer, self._pointer_built
        points_at_us = now != before and (self.covers(now.x_px, now.y_px) or self.covers(before.x_px, before.y_px))
        if points_at_us and (not shell.in_headset or waited_s >= _HEADSET_POINTER_S):
            return True
        if self._ui and self._ui.tip and self._hovered_s < _TIP_DELAY_S <= self._hovered_s + waited_s:
            self._builds_owed = _SETTLING_BUILDS
            return True
        changing = moving != self._moving or shell.busy is not None or self._holds_pointer or self.wants_keyboard
        return changing and waited_s >= (_HEADSET_PLAYHEAD_S if shell.in_headset else _PLAYHEAD_S)

    def _build(
        self, state: State, shell: ShellStatus, events: list[PanelEvent], size_px: tuple[int, int]
    ) -> list[Action]:
        io, scale = imgui.get_io(), self._scale
        width, height = size_px[0] / scale, size_px[1] / scale
        io.display_size, io.display_framebuffer_scale = ImVec2(width, height), ImVec2(scale, scale)
        io.delta_time = max(self._since_build_s, 1e-4)
        self._feed(events)
        if self._fonts.waiting:
            self._fonts.load_needed()
            text.forget_widths()
        ui = Ui(
            state, shell, self._memory, self._fonts, theme.HEADSET if shell.in_headset else theme.DESKTOP, width, height
        )
        self._open_what_was_asked(ui)
        imgui.new_frame()
        was_typing = self._memory.typing
        self._free = layout.build(ui)
        if self._memory.typing != was_typing:
            self._builds_owed = _SETTLING_BUILDS + 1  # A field takes one build to appear, and one more to get the keys.
        same_tip = ui.tip and self._ui and self._ui.tip and ui.tip.key == self._ui.tip.key
        self._hovered_s = self._hovered_s + self._since_build_s if same_tip and not io.mouse_down[0] else 0.0
        self._tip_is_spent = bool(same_tip and (self._tip_is_spent or io.mouse_down[0]))
        if ui.tip and self._hovered_s >= _TIP_DELAY_S and not shell.in_headset and not self._tip_is_spent:
            messages.tooltip(ui, ui.tip)
        self._popup_is_open = imgui.is_popup_open("", _ANY_POPUP) or self._memory.dialog is not None
        self._holds_pointer = bool(io.mouse_down[0]) and not self._pressed_outside
        self._wants_text = imgui.internal.get_input_text_state(imgui.internal.get_active_id()) is not None
        imgui.render()
        self._painter.update_atlases()
        self._ui, self._since_build_s = ui, 0.0
        return ui.actions

    def _open_what_was_asked(self, ui: Ui) -> None:
        asked, self._asked = self._asked, None
        if asked is None or isinstance(ui.memory.dialog, files.SystemDialog):
            return
        if asked == "export":
            ui.memory.dialog = export_dialog
        elif asked == "borrow":
            files.choose(ui, FileRequest.borrowing(ui.shell))
        else:
            files.choose(ui, FileRequest.opening(ui.shell) if asked == "open" else FileRequest.saving(ui.shell))

    def _feed(self, events: list[PanelEvent]) -> None:
        moves = [event for event in events if isinstance(event, PointerMove)]
        if moves:
            self._pointer_built = moves[-1]
            feed(self._pointer_built, self._scale)
        for event in events[len(moves) :]:
            if event == PointerButton(0, True):
                self._pressed_outside = not self.covers(self._pointer_built.x_px, self._pointer_built.y_px)
            feed(event, self._scale)


def _what_is_shown(state: State, shell: ShellStatus) -> tuple[Any, ...]:
    """All that the panel shows, but for what changes on every frame."""
    playhead = state.playhead
    if shell.frame_ms is not None or shell.busy is not None:
        shell = replace(shell, frame_ms=shell.frame_ms and (), busy=shell.busy and (shell.busy[0], None))
    return (
        shell.in_headset,
        shell,
        state.rig,
        state.history,
        state.playback.version,
        state.tools,
        state.selected,
        (playhead.playing, playhead.rate, playhead.trails, state.selector.pauses),
        (state.dominant, state.gesture is None, state.retake, state.lesson_step, state.status, state.offer),
        (driving.is_driving(state), state.drive_setup, state.borrowing),
    )
