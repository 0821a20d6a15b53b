"""The desktop station: the window, the mouse as both hands, and shortcuts."""

import time
from dataclasses import replace

from creature_teacher.controls.frame import Action, Frame, Hand
from creature_teacher.controls.pointer import AWAY, KeyPress, PanelEvent, PointerButton, PointerMove, Scroll
from creature_teacher.devices.desktop import help as mouse_help
from creature_teacher.devices.desktop import steering
from creature_teacher.devices.desktop.camera import Camera
from creature_teacher.devices.desktop.mouse import Mouse, Stage
from creature_teacher.devices.desktop.window import Window
from creature_teacher.formats.settings import Settings
from creature_teacher.panel.panel import Panel
from creature_teacher.render.renderer import Renderer
from creature_teacher.render.screen import show
from creature_teacher.render.target import Target
from creature_teacher.shell.documents.workspace import Workspace
from creature_teacher.shell.stations.station import Sensed
from creature_teacher.studio.actions.table import Request, shortcuts
from creature_teacher.studio.state import Haptic, State
from creature_teacher.studio.view.scene import Scene
from creature_teacher.studio.view.shell_status import ShellStatus

_MODIFIERS = ("Ctrl", "Shift", "Alt")
_SHORTEST_FRAME_S = 1 / 144  # where the driver does not wait for the display
_MINIMISED_FRAME_S = 0.1
_SAMPLE_S = 1 / 100  # a slow frame still gives the loop detector this many samples of the mouse
# Any other would drop the gesture, move the view under it, or switch on something that is noticed only later.
_IN_A_DRAG = ("cancel", "undo", "lock_axis", "precise", "drag_pass", "trails", "frame_time")


def _in_a_drag(action: Action | None) -> Action | None:
    return action if action and action["do"] in _IN_A_DRAG else None


class DesktopStation:
    in_room = False

    def __init__(self, window: Window) -> None:
        self.camera = Camera()
        self.mouse = Mouse(self.camera)
        self._steering, self._follow_view = steering.Steering(), steering.FollowView(self.camera)
        self._window = window
        self._target: Target | None = None
        self._workspace: Workspace | None = None
        self._held: frozenset[str] = frozenset()
        self._due_s = 0.0
        self._asking = False

    def wait(self) -> None:
        time.sleep(max(self._due_s - time.perf_counter(), 0))
        self._due_s = time.perf_counter() + (_SHORTEST_FRAME_S if all(self._window.size_px) else _MINIMISED_FRAME_S)

    def sense(self, workspace: Workspace, panel: Panel, settings: Settings, now_s: float) -> Sensed:
        events = self._window.poll()
        width, height = self._window.size_px
        self.camera.size_px = (max(width, 1), max(height, 1))
        self.camera.free_area_px = panel.free_area_px if min(panel.free_area_px[2:]) > 1 else (0, 0, width, height)
        if workspace is not self._workspace:
            self._workspace, self.mouse = workspace, self.mouse.afresh()
            self.camera.greet(workspace.state)
            self._follow_view = steering.FollowView(self.camera)
        self.mouse.latch = settings.latch
        self.mouse.follow_studio(workspace.state)
        elapsed_s = now_s - workspace.state.last_frame.t_s if workspace.state.last_frame else 0.0
        for_panel, actions = self._share_out(events, workspace, panel, now_s)
        self._follow_view.follow(workspace.state, elapsed_s)
        if workspace.state.drive is not None:
            actions += self._steering.follow_gamepad(steering.read_gamepad(), workspace.state, self.camera, elapsed_s)
        frame = self._frame(now_s, workspace, panel)
        return Sensed(
            replace(frame, actions=(*frame.actions, *actions)), for_panel, self.camera.size_px, self._window.scale
        )

    def _share_out(
        self, events: list[PanelEvent], workspace: Workspace, panel: Panel, now_s: float
    ) -> tuple[list[PanelEvent], list[Action]]:
        """The window gives its events no times, so those of one frame are spread evenly over it."""
        for_panel: list[PanelEvent] = []
        actions: list[Action] = []
        start_s = stepped_s = workspace.state.last_frame.t_s if workspace.state.last_frame else now_s
        for index, event in enumerate(events):
            t_s = start_s + (now_s - start_s) * (index + 1) / (len(events) + 1)
            was_busy = self.mouse.busy
            if isinstance(event, KeyPress):
                actions += self._keyed(event, workspace.state, panel)
            elif isinstance(event, Scroll):
                self.mouse.scroll(event, self._stage(workspace, panel))
            elif isinstance(event, PointerMove):
                while self.mouse.move(event, self._stage(workspace, panel)):
                    workspace.step(self._frame(stepped_s, workspace, panel))
                if self.mouse.busy and t_s - stepped_s >= _SAMPLE_S:
                    workspace.step(self._frame(stepped_s := t_s, workspace, panel))
            elif isinstance(event, PointerButton):
                workspace.step(self._frame(stepped_s := t_s, workspace, panel))
                self.mouse.button(event, t_s, self._stage(workspace, panel))
                workspace.step(self._frame(t_s, workspace, panel))
            # A press on the scene still reaches the panel, to end the editing of a name; a drag over it does not.
            for_panel.append(AWAY if was_busy and isinstance(event, PointerMove) else event)
        return for_panel, actions

    def _frame(self, t_s: float, workspace: Workspace, panel: Panel) -> Frame:
        frame = self.mouse.frame(t_s, self._stage(workspace, panel))
        if workspace.state.drive is None:
            return frame
        held = frozenset() if panel.wants_keyboard or self._asking else self._held
        return Frame(t_s, head=frame.head, stick=self._steering.stick(held))

    def _keyed(self, key: KeyPress, state: State, panel: Panel) -> list[Action]:
        self._held = self._held | {key.name} if key.down else self._held - {key.name}
        if not key.down or panel.wants_keyboard or self._asking:
            return []
        action = shortcuts().get("+".join([*(name for name in _MODIFIERS if name in self._held), key.name]))
        if self.mouse.drag is not None:  # The modifiers mean roll and depth, and must not hide Esc or the axis keys.
            action = _in_a_drag(action if "Ctrl" in self._held and action else shortcuts().get(key.name))
        if state.drive is not None:
            action = self._steering.pressed(key.name, self._held, action)
        return [panel.aimed(action)] if action else []

    def _stage(self, workspace: Workspace, panel: Panel) -> Stage:
        state, presenter = workspace.state, workspace.presenter
        if (
            state.drive is not None or state.borrowing is not None
        ):  # With nothing to take hold of, every drag moves the camera.
            return Stage(
                state.selecting(frozenset()), lambda _: None, lambda: self.camera.target_m, panel.covers, self._held
            )

        def part_at(hand: Hand) -> int | None:
            hit = presenter.pointed_by(state, hand)
            return None if hit is None else hit[0]

        return Stage(state, part_at, lambda: presenter.handle_m(state), panel.covers, self._held)

    def described(self, shell: ShellStatus, state: State) -> ShellStatus:
        self._asking = shell.question is not None
        if state.drive is not None:
            hints = steering.HINTS if state.anatomy.wings else steering.HINTS_WITHOUT_WINGS
            return replace(shell, hints=hints, controls=steering.CONTROLS)
        hints = mouse_help.hints(self.mouse, state)
        return replace(shell, hints=hints, controls=mouse_help.CONTROLS, drag_pass=self.mouse.drag_pass)

    def carry_out(self, request: Request | Haptic, state: State) -> None:
        match request:
            case Request("view", {"name": name}):
                self.camera.look(name, state)
            case Request("recentre"):
                self.camera.look("all", state)
            case Request("drag_pass", {"name": name}):
                self.mouse.drag_pass = name

    def show(self, scene: Scene, renderer: Renderer, panel: Panel) -> None:
        ctx, size_px = self._window.ctx, self.camera.size_px
        if self._target is None or self._target.size_px != size_px:
            self.close()
            self._target = Target(ctx, size_px)
        if self.mouse.drag is not None:
            scene = replace(scene, lines=(*self.mouse.drag.plane(), *scene.lines))
        renderer.prepare(scene)
        renderer.draw(self.camera.eye(), self._target)
        ctx.screen.use()
        show(ctx, self._target.texture, (0, 0, *size_px), blend=False)
        show(ctx, panel.texture, (0, 0, *size_px), blend=True)

    def present(self) -> None:
        self._window.swap()

    def close(self) -> None:
        if self._target is not None:
            self._target.release()
            self._target = None
