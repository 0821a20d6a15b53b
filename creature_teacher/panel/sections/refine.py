"""The Refine tab: specialist tools, each folded away until it is wanted."""

from creature_teacher.motion.clips.clip import STANCE_ID, Layer
from creature_teacher.motion.layers.keyed import keyable
from creature_teacher.panel.sections import borrowing, moves
from creature_teacher.panel.sections.refining import key_poses, retiming, splicing, throws
from creature_teacher.panel.toolkit.text import note
from creature_teacher.panel.toolkit.ui import Box, Ui
from creature_teacher.panel.toolkit.widgets import fold


def section(ui: Ui, layer: Layer | None) -> None:
    """The whole tab. `layer` is the one that is open in the Layers tab."""
    clip, stored = ui.state.clip, len(ui.state.document.stored_poses)
    if clip.id == STANCE_ID:
        note(ui, "The stance is only a pose. Switch to a clip to refine it.")
        return
    note(ui, "Change this clip without performing it again.")
    if fold(ui, "keys", "Key poses", tip="Clean up a shaky take by keeping only a few of its poses."):
        key_poses.reducing(ui, layer)
    aside = f"{stored} stored" if stored else ""
    if fold(ui, "poses", "Pose to pose", aside=aside, tip="Make a cycle or a transition through poses."):
        key_poses.storing(ui)
    aside = "warped" if clip.warp else ""
    if fold(ui, "retime", "Timing", aside=aside, tip="Speed up one stretch, or follow another clip's timing."):
        retiming.section(ui)
    if clip.base is not None and fold(ui, "loop", "Make a loop of it", tip="Cut one closed cycle out of a long take."):
        borrowing.looping(ui)
    if fold(ui, "limp", "Go limp", tip="Let the body or a limb fall under gravity, from a moment of a one-shot."):
        moves.going_limp(ui)
    if fold(ui, "throw", "Throw a ball", tip="Let a part hold a ball, release it, and aim it."):
        throws.section(ui, layer)
    if fold(ui, "splice", "Splice", tip="Take some parts' motion from another clip."):
        splicing.section(ui)


def timeline_marks(ui: Ui, layer: Layer | None, lane: Box) -> None:
    """Marks on the lower half of the timeline, which spans the clip. A widget placed here wins over scrubbing."""
    retiming.band(ui, lane)
    throws.marks(ui, lane)
    if (keyed := keyable(layer)) and keyed.keys:
        key_poses.marks(ui, keyed, lane)
