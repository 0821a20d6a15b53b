"""Where the person works: at the desktop or in a headset. A station joins a device to the renderer and the panel."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from creature_teacher.controls.frame import Frame
from creature_teacher.controls.pointer import PanelEvent
from creature_teacher.formats.settings import Settings
from creature_teacher.panel.panel import Panel
from creature_teacher.render.renderer import Renderer
from creature_teacher.shell.documents.workspace import Workspace
from creature_teacher.studio.actions.table import Request
from creature_teacher.studio.state import Haptic, State
from creature_teacher.studio.view.scene import Scene
from creature_teacher.studio.view.shell_status import ShellStatus


class StationLost(Exception):
    """The device has gone; the studio goes on at the desktop. The message says why, for the person."""


@dataclass(frozen=True)
class Sensed:
    frame: Frame  # the frame loop adds the panel's actions to it, and steps it
    panel_events: Sequence[PanelEvent]
    panel_size_px: tuple[int, int]
    panel_scale: float


class Station(Protocol):
    in_room: bool

    def wait(self) -> None:
        """Until it is time for the next frame."""

    def sense(self, workspace: Workspace, panel: Panel, settings: Settings, now_s: float) -> Sensed:
        """A bench that it has not seen before is a newly opened creature. It may step earlier frames itself."""

    def described(self, shell: ShellStatus, state: State) -> ShellStatus:
        """With what only the station knows: its controls and modes."""

    def carry_out(self, request: Request | Haptic, state: State) -> None:
        """Every request that the frame loop has no use for. It ignores those that it has none for either."""

    def show(self, scene: Scene, renderer: Renderer, panel: Panel) -> None:
        """Prepares the scene, with anything of its own added, and draws it."""

    def present(self) -> None:
        """Hands the drawn frame over, which may wait."""

    def close(self) -> None: ...
