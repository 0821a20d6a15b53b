from creature_teacher.panel.panes import pane
from creature_teacher.panel.sections import body, driving, refine
from creature_teacher.panel.ui import Box, Ui
from creature_teacher.panel.widgets import beside, button, segments


def build(ui: Ui) -> Box:
    left = 0 if ui.desk.in_headset else ui.width - 330
    with pane(ui, "side", (left, 0, ui.width, ui.height), (12, 12), scrolls=True):
        button(ui, "undo")
        beside()
        button(ui, "redo")
        for tab in segments(ui, "tab", ui.memory.tab, {name: name for name in ("layers", "body", "refine", "drive")}):
            ui.memory.tab = tab
        layer = ui.state.clip.layers[-1] if ui.state.clip.layers else None
        if ui.memory.tab == "body":
            body.section(ui)
        elif ui.memory.tab == "refine":
            refine.section(ui, layer)
        elif ui.memory.tab == "drive":
            driving.section(ui)
    return (0, 0, left, ui.height)


def tooltip(ui: Ui) -> None:
    pass
