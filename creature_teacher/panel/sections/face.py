"""The Face fold: morph targets to perform, and the ready-made ones."""

from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.panel.toolkit.panes import packed, visible_rows
from creature_teacher.panel.toolkit.text import note
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import FILL, beside, button, fold, press, share
from creature_teacher.teaching.face import moves_anything


def face_fold(ui: Ui) -> None:
    expressions, tools = ui.state.rig.model.expressions, ui.state.tools
    if not expressions or not fold(ui, "face", "Face", aside=f"{len(expressions)} morph targets"):
        return
    width = share(2)
    button(ui, "blink", icon=icons.ICON_FA_EYE, width=width)
    beside()
    button(ui, "open_mouth", width=width)
    label = "Pick one by touching the face"
    button(ui, "touch_face", label=label, icon=icons.ICON_FA_HAND_POINTER, width=FILL, on=tools.touches_face)
    note(ui, "Or choose one here. Then take hold and move up.")
    with packed(1):
        for each in (expressions[index] for index in visible_rows(len(expressions), ui.sizes.row + 1)):
            name, on, about = each.name, each.name in tools.morphs, ("select_morph", None)
            aside = "" if moves_anything(ui.state.rig, each) else "moves nothing"
            if press(ui, f"select_morph:{name}", name, width=FILL, look="row", on=on, aside=aside, about=about):
                ui.send("select_morph", name=None if on else name)
