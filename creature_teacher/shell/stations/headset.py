"""The headset station: two hands, two eyes, and the panel as a surface in the room."""

from collections.abc import Callable
from dataclasses import replace

from creature_teacher.devices.desktop.window import Window
from creature_teacher.devices.headset import board, marks
from creature_teacher.devices.headset import help as controller_help
from creature_teacher.devices.headset.protocol import Headset, HeadsetLost
from creature_teacher.devices.headset.wearer import Wearer
from creature_teacher.errors import InputError
from creature_teacher.formats.settings import Settings
from creature_teacher.panel.panel import Panel
from creature_teacher.render.renderer import Renderer, Sheet
from creature_teacher.shell.documents.workspace import Workspace
from creature_teacher.shell.stations.mirror import MirrorWindow
from creature_teacher.shell.stations.station import Sensed, StationLost
from creature_teacher.shell.stations.stereo import Stereo
from creature_teacher.studio.actions.table import Request
from creature_teacher.studio.state import Haptic, State
from creature_teacher.studio.view.scene import Scene
from creature_teacher.studio.view.shell_status import Control, ShellStatus

# Seconds, hertz and amplitude: a tick for a part, a purr for a loop, a rumble as it lapses, a thump for the beat.
_VIBRATIONS = {
    "part": (0.012, 240.0, 0.3),
    "loop": (0.14, 160.0, 0.8),
    "lapse": (0.2, 40.0, 0.4),
    "beat": (0.035, 80.0, 0.6),
}
_NO_CONTROLLERS_S = 2.0


class HeadsetStation:
    """It takes the headset over, and closes it."""

    in_room = True

    def __init__(self, window: Window, headset: Headset, complain: Callable[[InputError], None]) -> None:
        self._headset, self._complain = headset, complain
        try:
            self._stereo = Stereo(window.ctx, headset)
        except InputError as error:
            headset.close()
            raise InputError(f"{error}. Lower the resolution in SteamVR's settings") from None
        self.wearer = Wearer()
        self._mirror = MirrorWindow(window)
        self._caption = marks.Caption()
        self._workspace: Workspace | None = None
        self._now_s = self._held_s = 0.0
        self._urgent = ""
        self._controls: tuple[controller_help.Equipment | None, tuple[Control, ...]] = (None, ())

    def wait(self) -> None:
        try:
            self._headset.wait()
        except HeadsetLost as lost:
            raise StationLost(str(lost)) from None

    def sense(self, workspace: Workspace, panel: Panel, settings: Settings, now_s: float) -> Sensed:
        reading, state = self._headset.read(), workspace.state
        if reading.controllers or reading.bare_hands or not reading.focused or self._workspace is None:
            self._held_s = now_s
        self._now_s = now_s
        if workspace is not self._workspace:
            self._workspace, self.wearer.placing.wanted = workspace, True
        for warning in self._headset.take_warnings():
            self._complain(InputError(warning))
        frame, by_ray = self.wearer.follow(
            reading,
            now_s,
            state,
            settings.cursor_offset_m,
            lambda hand: bool(workspace.presenter.pointed_by(state, hand)),
        )
        by_mouse, actions = self._mirror.poll(now_s)
        if actions:
            frame = replace(frame, actions=(*frame.actions, *actions))
        return Sensed(frame, [*by_mouse, *by_ray], board.SIZE_PX, board.SCALE)

    def described(self, shell: ShellStatus, state: State) -> ShellStatus:
        self._urgent = ""
        if self._now_s - self._held_s > _NO_CONTROLLERS_S:
            self._urgent = "Switch on your controllers or raise your hands, or press F11 for the desktop"
        elif shell.question is not None:
            self._urgent = "The panel has a question for you"
        wearer = self.wearer
        is_bare = wearer.hands[wearer.alone or state.dominant].is_bare
        has = controller_help.Equipment(self._headset.button_names, is_bare, wearer.alone is not None)
        if has != self._controls[0]:
            self._controls = has, controller_help.controls(has)
        return replace(shell, hints=controller_help.hints(has, state), controls=self._controls[1])

    def carry_out(self, request: Request | Haptic, state: State) -> None:
        match request:
            case Haptic(side, cue):
                self._headset.vibrate(self.wearer.alone or side, *_VIBRATIONS[cue])
            case Request("recentre"):
                self.wearer.placing.wanted = True

    def show(self, scene: Scene, renderer: Renderer, panel: Panel) -> None:
        assert self._workspace is not None
        wearer, state = self.wearer, self._workspace.state
        scene = self._caption.added(marks.with_hands(scene, wearer, state), state, self._urgent)
        renderer.prepare(scene, lamps_yaw=wearer.placed_yaw)
        sheet = Sheet(panel.texture, wearer.pointing.board.room_from_sheet)
        self._stereo.draw(renderer, wearer.room_from_head, [sheet])
        self._mirror.draw(self._stereo.targets[0].texture, panel.texture, self._now_s)

    def present(self) -> None:
        try:
            self._stereo.submit()
        except HeadsetLost as lost:
            raise StationLost(str(lost)) from None
        self._mirror.present()

    def close(self) -> None:
        self._headset.close()  # first, as the runtime may still hold the textures
        self._stereo.release()
