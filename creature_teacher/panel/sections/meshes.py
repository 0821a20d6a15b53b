"""The model's meshes, to hide and show, and the buttons that the list of parts shares with them."""

from imgui_bundle import icons_fontawesome_6 as icons

from creature_teacher.panel.toolkit import theme
from creature_teacher.panel.toolkit.panes import packed, scrolling, visible_rows
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import FILL, beside, button, press, share


def hiding_buttons(ui: Ui) -> None:
    """They are always there, so that hiding something moves no line of the list."""
    width, locked = share(3), ui.state.document.locked
    button(ui, "hide_selection", label="Hide", icon=icons.ICON_FA_EYE_SLASH, width=width)
    beside()
    button(ui, "show_all", width=width)
    beside()
    fields = {"parts": sorted(locked), "on": False}
    button(ui, "lock", fields, label="Unlock all", key="lock:none", width=width, enabled=bool(locked))


def page(ui: Ui) -> None:
    rig, hidden = ui.state.rig, ui.state.document.hidden_meshes
    nodes = sorted({mesh.node for mesh in rig.model.meshes})
    hiding_buttons(ui)
    with scrolling(ui, "meshes", 0, theme.WELL), packed(1):
        for node in (nodes[index] for index in visible_rows(len(nodes), ui.sizes.row + 1)):
            name, is_hidden = rig.skeleton.names[node] or f"Mesh {node}", node in hidden
            icon, ink = (icons.ICON_FA_EYE_SLASH, theme.FAINT) if is_hidden else (icons.ICON_FA_EYE, None)
            about = ("hide_mesh", None)
            if press(ui, f"hide_mesh:{node}", name, icon=icon, ink=ink, width=FILL, look="row", about=about):
                ui.send("hide_mesh", node=node, on=not is_hidden)
