"""What was found of the creature's body, and the means to correct it."""

from creature_teacher.anatomy.anatomy import Anatomy, Chain
from creature_teacher.panel.sections.footfalls import leg_name
from creature_teacher.panel.toolkit.menus import action_item, menu
from creature_teacher.panel.toolkit.panes import packed
from creature_teacher.panel.toolkit.sliders import Span, slider
from creature_teacher.panel.toolkit.text import note
from creature_teacher.panel.toolkit.ui import Ui
from creature_teacher.panel.toolkit.widgets import FILL, beside, button, caption, press, segments, share
from creature_teacher.studio.actions.body.anatomy import LIMB_KINDS

_DIRECTIONS = {"+Z": (0.0, 0.0, 1.0), "-Z": (0.0, 0.0, -1.0), "+X": (1.0, 0.0, 0.0), "-X": (-1.0, 0.0, 0.0)}


def _label(anatomy: Anatomy, chain: Chain) -> str:
    if chain.kind == "neck":
        return "Neck and head" if anatomy.neck else "Head"
    side = {1: "left ", -1: "right ", 0: ""}[anatomy.side_of(chain.parts[0])]
    return f"Held in the {side}hand" if chain.kind == "prop" else f"{side}{chain.kind}".capitalize()


def anatomy_section(ui: Ui) -> None:
    state, anatomy = ui.state, ui.state.anatomy
    x, _, z = anatomy.forward
    facing = next((name for name, way in _DIRECTIONS.items() if way[0] * x + way[2] * z > 0.99), None)
    caption(ui, "Faces")
    for name in segments(ui, "faces", facing, {name: name for name in _DIRECTIONS}, about=("set_forward", "direction")):
        ui.send("set_forward", direction=list(_DIRECTIONS[name]))
    low, high = state.rig.bounds[:, 1].tolist()
    span = Span(
        low - 0.25 * state.rig.size, high, "{:z.2f}", step=state.rig.size / 500, neutral=state.rig.anatomy.ground_y
    )
    slider(ui, "set_ground", "height", anatomy.ground_y, span, label="Floor")

    limbs = [(leg_name(anatomy, leg), leg.parts) for leg in anatomy.legs]
    limbs += [(_label(anatomy, chain), chain.parts) for chain in anatomy.chains if chain.kind != "other"]
    with packed():
        for index, (label, parts) in enumerate(limbs):
            chosen, name = state.selected == frozenset(parts), state.rig.parts.names[parts[0]]
            fields = {"parts": list(parts)}
            button(
                ui, "select", fields, label=label, key=f"limb:{index}", width=FILL, look="row", aside=name, on=chosen
            )
    note(ui, f"{len(anatomy.pairs)} left-right pairs. To correct anything, select its parts and say what it is.")
    for do, yes, no in (("mark_leg", "Is a leg", "Is no leg"), ("mark_pair", "Are a pair", "Are no pair")):
        width = share(2)
        button(ui, do, {"on": True}, label=yes, width=width)
        beside()
        button(ui, do, {"on": False}, label=no, width=width)
    with menu(
        ui, "mark_limb", press(ui, "mark_limb", "Is a head, tail, wing…", width=FILL, about=("mark_limb", None))
    ) as is_open:
        for kind, label in LIMB_KINDS.items() if is_open else ():
            action_item(ui, "mark_limb", {"kind": kind}, label=label)
    button(ui, "reset_anatomy", width=FILL)
