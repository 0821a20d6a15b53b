"""The Parts tab's Skeleton page: what was found, the tools that edit bones, and the means to turn the model."""

from creature_teacher.panel.toolkit.text import note
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import (
    FILL,
    beside,
    button,
    caption,
    choice,
    fold,
    segments,
    share,
    switch,
    toggle,
)
from creature_teacher.rigging.findings import findings
from creature_teacher.studio.skeleton_mode import SkeletonMode

_TOOLS = {"move": "Move", "draw": "Draw", "bend": "Bend"}
_ADVICE = {
    "move": "Drag a joint. The selected bone's skin shows orange.",
    "draw": "Draw over the part that needs bones, from its root to its tip.",
    "bend": "Drag a bone to try its weights. It springs back.",
}
_KINDS = {kind: kind.capitalize() for kind in ("guess", "jaw", "ear", "tail", "leg", "arm", "wing", "other")}
_WAYS = {"+z": (0, 1), "-z": (0, -1), "+x": (1, 0), "-x": (-1, 0)}
_BOTH_SIDES = "The twin on the other side follows, and a joint in the middle stays in the middle."


def skeleton_page(ui: Ui) -> None:
    mode = ui.state.skeleton_mode
    toggle(ui, "edit_skeleton", mode is not None)
    if mode is not None:
        _tools(ui, mode)
    note(ui, f"Found: {findings(ui.state.anatomy)}.")
    model = ui.state.rig.model
    if (model.fitted or not model.skeleton.joints) and fold(ui, "refit", "Turn and fit afresh"):
        _refitting(ui)


def _tools(ui: Ui, mode: SkeletonMode) -> None:
    choice(ui, "skeleton_tool", "tool", mode.tool, _TOOLS)
    if switch(ui, "skeleton_mirror", "Both sides", mode.mirror, tip=_BOTH_SIDES):
        ui.send("skeleton_tool", mirror=not mode.mirror)
    if mode.tool == "draw":
        choice(ui, "skeleton_tool", "kind", mode.kind, _KINDS, columns=4, key="chain_kind")
    else:
        width = share(2)
        button(ui, "split_bone", {"mirror": mode.mirror}, key="split_bone", width=width)
        beside()
        button(ui, "remove_bone", {"mirror": mode.mirror}, key="remove_bone", width=width)
    note(ui, _ADVICE[mode.tool])


def _refitting(ui: Ui) -> None:
    x, _, z = ui.state.anatomy.forward
    ahead = max(_WAYS, key=lambda way: _WAYS[way][0] * x + _WAYS[way][1] * z)
    caption(ui, "Faces")
    for way in segments(
        ui, "refit_faces", ahead, {way: way.upper() for way in _WAYS}, about=("fit_skeleton", "forward")
    ):
        ui.send("fit_skeleton", forward=way)
    behind, aside = ("-" if ahead[0] == "+" else "+") + ahead[1], "+x" if ahead[1] == "z" else "+z"
    caption(ui, "Tip")
    for index, (label, up) in enumerate({"Forward": behind, "Back": ahead, "Aside": aside}.items()):
        if index:
            beside(3)
        tip = "Turns the model a quarter turn, and fits a skeleton to it as it then stands."
        button(ui, "fit_skeleton", {"up": up}, label=label, key=f"tip:{label}", width=share(3 - index), tip=tip)
    button(ui, "fit_skeleton", width=FILL)
