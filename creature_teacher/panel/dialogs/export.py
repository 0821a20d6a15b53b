"""What to export, before where."""

from dataclasses import dataclass, field

from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.document.document import Document
from creature_teacher.formats.takes.choosing import choose_clips
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.evaluation.baking import DEFAULT_FPS
from creature_teacher.panel.dialogs import files
from creature_teacher.panel.dialogs.file_request import FileRequest
from creature_teacher.panel.dialogs.modal import answered, modal
from creature_teacher.panel.dialogs.naming import naming_clip
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.panes import packed, scrolling, visible_rows
from creature_teacher.panel.toolkit.text import note
from creature_teacher.panel.toolkit.ui import Fields, Ui
from creature_teacher.panel.toolkit.widgets import FILL, beside, caption, press, room, segments, share, switch

_FORMATS = {
    "glb": ("GLB", "One file with the model and its clips. For Godot, Unity, Unreal, three.js and Blender."),
    "gltf": ("glTF", "The same as GLB, as text."),
    "fbx": ("FBX", "Converted by Blender, which must be installed."),
    "bvh": ("BVH", "The skeleton's motion alone, one file for each clip."),
}
_RATES = {rate: f"{rate} fps" for rate in (24, 30, 60, 120)}
_RENAME_WIDTH = 104
_ROOT_MOTION = "The creature travels as it walks. Otherwise it moves on the spot, and your game moves it."
_ANIMATION_ONLY = "Leaves out the meshes and textures, for a model that your engine already has."


@dataclass
class ExportSettings:
    format: str = "glb"
    fps: int = DEFAULT_FPS
    root_motion: bool = False
    animation_only: bool = False
    left_out: set[str] = field(default_factory=set)
    rig: Rig | None = None  # whose clips those are

    def fields(self, names: list[str]) -> Fields:
        clips = [name for name in names if name not in self.left_out]
        options = {name: getattr(self, name) for name in ("format", "fps", "root_motion", "animation_only")}
        return options if clips == names else {**options, "clips": clips}


@derived
def _offered(document: Document) -> dict[str, Clip | None]:
    """Each clip's name in the export, and the clip if it was taught here."""
    choice = choose_clips(document, None)
    taught: dict[str, Clip | None] = {entry.name: entry.clip for entry in choice.taught}
    return taught | {document.rig.model.clips[index].name: None for index in choice.kept}


def export_dialog(ui: Ui) -> None:
    settings, offered = ui.kept(ExportSettings), _offered(ui.state.document)
    if settings.rig is not ui.state.rig:
        settings.rig, settings.left_out = ui.state.rig, set()
    with modal(ui, "export", "Export", 520):
        _options(ui, settings)
        _clips(ui, settings, offered)
        choices = [("ok", "Export" if ui.shell.in_headset else "Export…"), ("dismiss", "Cancel")]
        if ui.shell.in_headset:
            choices.insert(1, ("export_to", "Export to…"))
        ready = not settings.left_out.issuperset(offered)
        answer = answered(ui, choices, ready=ready)
        if answer == len(choices) - 1:
            ui.memory.dialog = None
        elif answer == 0 and ui.shell.in_headset:
            ui.send("export", **settings.fields(list(offered)))
            ui.memory.dialog = None
        elif answer is not None and ready:
            files.choose(ui, FileRequest.exporting(ui, f".{settings.format}", settings.fields(list(offered))))


def _options(ui: Ui, settings: ExportSettings) -> None:
    caption(ui, "Format")
    for name in segments(ui, "format", settings.format, {name: words[0] for name, words in _FORMATS.items()}):
        settings.format = name
    note(ui, _FORMATS[settings.format][1])
    caption(ui, "Frame rate")
    for fps in segments(ui, "fps", settings.fps, _RATES):
        settings.fps = fps
    settings.root_motion ^= switch(ui, "root_motion", "Root motion", settings.root_motion, tip=_ROOT_MOTION)
    settings.animation_only ^= switch(
        ui, "animation_only", "Animation only", settings.animation_only, tip=_ANIMATION_ONLY
    )


def _clips(ui: Ui, settings: ExportSettings, offered: dict[str, Clip | None]) -> None:
    names = list(offered)
    if not names:
        return note(ui, "There is nothing to export yet. Select a part and move it, to make a clip.", theme.ORANGE)
    caption(ui, "Clips")
    width = share(3)
    groups = {"All": set(), "Taught": {name for name in names if not offered[name]}, "None": set(names)}
    for index, (label, left_out) in enumerate(groups.items()):
        if index:
            beside()
        if press(ui, f"clips:{label.lower()}", label, width=width):
            settings.left_out = set(left_out)
    row = ui.sizes.row + 1
    height = min(min(len(names), 6.5) * row + 8, ui.height - 11 * row - 24)
    with scrolling(ui, "clips", max(height, row), theme.WELL), packed(1):
        for name in (names[index] for index in visible_rows(len(names), row)):
            _clip_line(ui, settings, name, offered[name])
    return None


def _clip_line(ui: Ui, settings: ExportSettings, name: str, taught: Clip | None) -> None:
    kept = name not in settings.left_out
    icon, ink = (icons.ICON_FA_SQUARE_CHECK, theme.TEXT) if kept else (icons.ICON_FA_SQUARE, theme.FAINT)
    aside, width = ("", room() - _RENAME_WIDTH - theme.GAP) if taught else ("from the file", FILL)
    if press(ui, f"include:{name}", name or "Unnamed", icon=icon, ink=ink, width=width, look="row", aside=aside):
        settings.left_out ^= {name}
    if taught:
        beside()
        tip = "Your game finds the clip by this name."
        if press(ui, f"rename:{name}", "Rename", icon=icons.ICON_FA_PEN, width=_RENAME_WIDTH, look="quiet", tip=tip):
            ui.memory.dialog = naming_clip(taught, back_to=export_dialog)
