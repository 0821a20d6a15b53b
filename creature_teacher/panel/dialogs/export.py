"""What to export, before where."""

from dataclasses import dataclass, field

from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.anatomy.rig import Rig
from creature_teacher.derived import derived
from creature_teacher.document.document import Document
from creature_teacher.formats.takes.choosing import choose_clips
from creature_teacher.formats.takes.engines import ENGINES
from creature_teacher.motion.clips.clip import Clip
from creature_teacher.motion.clips.names import without_loop_ending
from creature_teacher.motion.evaluation.baking import DEFAULT_FPS
from creature_teacher.panel.dialogs import files
from creature_teacher.panel.dialogs.file_request import FileRequest
from creature_teacher.panel.dialogs.modal import answered, modal
from creature_teacher.panel.dialogs.naming import Naming, naming_clip
from creature_teacher.panel.dialogs.sprites import SpriteSettings, sprite_options
from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.panes import packed, scrolling, visible_rows
from creature_teacher.panel.toolkit.text import note
from creature_teacher.panel.toolkit.typing_in import TextField
from creature_teacher.panel.toolkit.ui import Fields, Ui
from creature_teacher.panel.toolkit.widgets import beside, button, caption, press, room, segments, share, switch
from creature_teacher.studio.actions.clips import namesake_in_file

_ENGINES = {
    "godot": "A GLB with a root bone, and a Godot 4 scene that plays. Export into your project.",
    "unity": "An FBX with a root bone, and its loop and event settings. Export into your Assets folder.",
    "unreal": "An FBX in centimetres, with one root bone. Drag it into the Content Browser.",
}
_FORMATS = {
    "glb": ("GLB", "Your model as it came, with its clips. For three.js, Babylon.js, PlayCanvas and Blender."),
    "gltf": ("glTF", "The same as GLB, as text."),
    "fbx": ("FBX", "The model, its textures and a take for each clip."),
    "bvh": ("BVH", "The skeleton's motion alone, one file for each clip."),
    "png": ("Sprites", "For a 2D game: a transparent PNG of every frame, and a JSON atlas."),
    "vrma": ("VRMA", "A VRM animation for each clip, which plays on any VRM avatar."),
}
_RATES = {rate: f"{rate} fps" for rate in (24, 30, 60, 120)}
_RENAME = "Renames the clip. Your game finds it by this name."
_LOOPS = 'Whether it loops. A looping clip\'s name ends in "-loop", which tells engines so.'
_ROOT_MOTION = "The creature travels as it walks. Otherwise it moves on the spot, and your game moves it."
_ANIMATION_ONLY = "Leaves out the meshes and textures, for a model that your engine already has."


@dataclass
class ExportSettings:
    target: str = "glb"  # an engine or a format
    fps: int = DEFAULT_FPS
    root_motion: bool = False
    animation_only: bool = False
    left_out: set[str] = field(default_factory=set)
    rig: Rig | None = None  # whose clips those are
    sprites: SpriteSettings = field(default_factory=SpriteSettings)

    @property
    def do(self) -> str:
        return "export_sprites" if self.target == "png" else "export"

    @property
    def format(self) -> str:
        return ENGINES[self.target].suffixes[0].removeprefix(".") if self.target in ENGINES else self.target

    def fields(self, names: list[str]) -> Fields:
        clips = [name for name in names if name not in self.left_out]
        options = {name: getattr(self, name) for name in ("format", "fps", "root_motion", "animation_only")}
        options |= {"engine": self.target} if self.target in ENGINES else {}
        options = dict(vars(self.sprites)) if self.target == "png" else options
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
        if settings.target not in (*ENGINES, *_formats(ui.state.rig)):
            settings.target = "glb"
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
            ui.send(settings.do, **settings.fields(list(offered)))
            ui.memory.dialog = None
        elif answer is not None and ready:
            fields = settings.fields(list(offered))
            files.choose(ui, FileRequest.exporting(ui, f".{settings.format}", fields, settings.do))


def _formats(rig: Rig) -> dict[str, str]:
    return {name: words[0] for name, words in _FORMATS.items() if name != "vrma" or rig.model.human_bones}


def _options(ui: Ui, settings: ExportSettings) -> None:
    caption(ui, "For an engine")
    for name in segments(ui, "engine", settings.target, {name: engine.label for name, engine in ENGINES.items()}):
        settings.root_motion |= settings.target not in ENGINES
        settings.target = name
    caption(ui, "Plain file")
    for name in segments(ui, "format", settings.target, _formats(ui.state.rig)):
        settings.root_motion &= settings.target not in ENGINES
        settings.target = name
    note(ui, _ENGINES.get(settings.target) or _FORMATS[settings.target][1])
    if settings.target == "png":
        sprite_options(ui, settings.sprites)
        return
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
    height = min(min(len(names), 6.5) * row + 8, ui.height - 13 * row - 24)
    with scrolling(ui, "clips", max(height, row), theme.WELL), packed(1):
        for name in (names[index] for index in visible_rows(len(names), row)):
            _clip_line(ui, settings, name, offered[name])
    return None


def _clip_line(ui: Ui, settings: ExportSettings, name: str, taught: Clip | None) -> None:
    kept, row = name not in settings.left_out, ui.sizes.row
    icon, ink = (icons.ICON_FA_SQUARE_CHECK, theme.TEXT) if kept else (icons.ICON_FA_SQUARE, theme.FAINT)
    can_replace = taught is not None and namesake_in_file(ui.state, taught) is not None
    replace_width = 8.5 * ui.sizes.font * can_replace
    aside, width = "" if taught else "from the file", room() - 2 * row - replace_width
    if press(ui, f"include:{name}", name or "Unnamed", icon=icon, ink=ink, width=width, look="row", aside=aside):
        settings.left_out ^= {name}
    if taught and can_replace:
        beside(0)
        button(ui, "replace_own", {"clip": taught.id}, width=replace_width, look="quiet", ink=theme.ACCENT)
    beside(0)
    loops = without_loop_ending(name) != name.strip()
    flips = press(ui, f"loops:{name}", icon=icons.ICON_FA_REPEAT, look="quiet", on=loops, ink=theme.DIM, tip=_LOOPS)
    beside(0)
    renames = press(ui, f"rename:{name}", icon=icons.ICON_FA_PEN, look="quiet", tip=_RENAME)
    if taught and flips:
        ui.send("looping", on=not loops, clip=taught.id)
    elif taught and renames:
        ui.memory.dialog = naming_clip(taught, back_to=export_dialog)
    elif flips or renames:
        own = {"source": [clip.name for clip in ui.state.rig.model.clips].index(name), "loops": loops ^ flips}
        if flips:
            ui.send("export_own_as", **own)
        else:
            ui.memory.dialog = Naming(
                "Name the clip",
                TextField(name),
                lambda later, new: later.send("export_own_as", name=new, **own),
                (),
                export_dialog,
            )
