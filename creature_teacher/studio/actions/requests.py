"""Actions that the shell carries out. They are in the table for their labels, shortcuts and help."""

from typing import Annotated, Literal

from creature_teacher.studio.actions.fields import FilePath, Within
from creature_teacher.studio.actions.table import action

DragPass = Literal["move", "roll", "depth"]
ViewName = Literal["front", "side", "top", "all"]


@action("Open", "File", "Ctrl+O", request=True)
def open_(path: FilePath | None = None) -> None:
    """Opens a model, a project or a built-in creature. With no path, asks for one."""


@action("Save", "File", "Ctrl+S", request=True)
def save(path: FilePath | None = None) -> None:
    """Saves the project: the creature and its editable layers, in one file."""


@action("Save as", "File", "Ctrl+Shift+S", request=True)
def save_as() -> None:
    """Saves the project under a new name."""


@action("Export", "File", "Ctrl+E", request=True)
def export(
    path: FilePath | None = None,
    format: Literal["glb", "gltf", "bvh", "fbx", "vrma"] = "glb",
    root_motion: bool = False,
    fps: Annotated[int, Within(1, 240)] = 30,
    clips: tuple[str, ...] | None = None,
    animation_only: bool = False,
    engine: Literal["godot", "unity", "unreal"] | None = None,
) -> None:
    """Writes your model with its clips, for your engine. An `engine` picks the format, unless the path does."""


@action("Export sprites", "File", request=True)
def export_sprites(
    path: FilePath | None = None,
    directions: Literal[1, 4, 8] = 1,
    size_px: Annotated[int, Within(16, 1024)] = 128,
    fps: Annotated[int, Within(1, 60)] = 12,
    clips: tuple[str, ...] | None = None,
    elevation_deg: Annotated[float, Within(0, 90)] | None = None,
) -> None:
    """Draws clips to a sprite sheet for a 2D game, and writes its atlas beside it."""


@action("Answer", "File", request=True)
def answer(choice: str) -> None:
    """Answers the question that the studio is asking."""


@action("Stop", "File", request=True)
def stop_work() -> None:
    """Calls off the long work that is under way. Nothing is changed. Esc does the same."""


@action("Quit", "File", "Ctrl+Q", request=True)
def quit_() -> None:
    """Closes the studio, asking first if there is unsaved work."""


@action(
    "View",
    "View",
    {"1": {"name": "front"}, "2": {"name": "side"}, "3": {"name": "top"}, "F": {"name": "all"}},
    request=True,
)
def view(name: ViewName) -> None:
    """Looks from the creature's front, side or top, or frames all of it."""


@action("Drag to", "View", {"Q": {"name": "move"}, "W": {"name": "roll"}, "E": {"name": "depth"}}, request=True)
def drag_pass(name: DragPass) -> None:
    """Chooses what a teaching drag does: move across the view, roll, or move in depth."""


@action("Latch", "View", "K", request=True)
def latch(on: bool | None = None) -> None:
    """For a trackpad: tap to take hold, move, and tap again to let go."""


@action("Headset", "View", "F11", request=True)
def headset(on: bool | None = None) -> None:
    """Goes into the SteamVR headset, or back to the desktop. The work stays open."""


@action("Recentre", "View", request=True)
def recentre() -> None:
    """Brings the creature and the panel back within reach."""


@action("Cursor offset", "View", request=True)
def cursor_offset(metres: Annotated[float, Within(-0.1, 0.2)]) -> None:
    """Moves the cursors along the controllers, from their tips."""


@action("Frame time", "View", "F3", request=True)
def frame_time(on: bool | None = None) -> None:
    """Shows how long each frame takes."""


@action("Help", "View", "F1", request=True)
def help_(on: bool | None = None) -> None:
    """Shows the controls and every shortcut."""


@action("Lesson", "View", request=True)
def lesson() -> None:
    """Opens the pendulum and starts the lesson."""
