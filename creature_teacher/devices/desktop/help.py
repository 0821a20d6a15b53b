"""The mouse's controls, in words."""

from creature_teacher.devices.desktop.mouse import Mouse
from creature_teacher.studio import correcting, counting_in
from creature_teacher.studio.state import State
from creature_teacher.studio.view.shell_status import Control

_SELECT = Control("Click", "select a part")
_LIMB = Control("Double-click", "select its limb")
_SWEEP = Control("Shift+drag", "select more")
_TEACH = Control("Drag", "move it; twice over makes a loop")
_MORPH = Control("Drag up", "perform it; twice over makes a loop")
_TAP = Control("Tap", "take hold; tap again to let go")
_ROLL = Control("Hold Ctrl", "roll")
_DEPTH = Control("Hold Shift", "move in depth")
_CANCEL = Control("Esc", "cancel")
_ORBIT = Control("Right-drag", "orbit")
_ZOOM = Control("Scroll", "zoom")

CONTROLS = (
    _SELECT,
    _LIMB,
    Control("Shift+click or Shift+drag", "select more; begun in the selection, deselect"),
    Control("Click on nothing", "clear the selection"),
    Control("Drag, from anywhere", "move the selection; twice over makes a loop"),
    Control("Hold Ctrl in a drag", "roll"),
    Control("Hold Shift in a drag, or scroll", "move in depth"),
    Control("Esc or right-click in a drag", "cancel"),
    Control("Right-drag or Alt+drag", "orbit"),
    Control("The same with Shift, or middle-drag", "pan"),
    _ZOOM,
    Control("Scroll sideways", "orbit"),
)


def hints(mouse: Mouse, state: State) -> tuple[Control, ...]:
    """The few that matter just now."""
    if state.borrowing is not None:
        return (Control("Drag", "orbit"), _ZOOM, Control("Space", "pause"), _CANCEL)
    if state.skeleton_mode is not None:
        return (Control("Drag", state.skeleton_mode.drag_does), _ORBIT, _ZOOM, Control("Esc", "back to teaching"))
    if state.gesture is not None:
        keeps = (
            "keep the loop"
            if state.gesture.detector.loop
            else "keep it"
            if state.gesture.start.tools.once or state.gesture.start.correction
            else "keep the pose"
        )
        return (Control("Tap" if mouse.latch else "Let go", keeps), _ROLL, _DEPTH, _CANCEL)
    if state.tools.morphs:
        return (_TAP if mouse.latch else _MORPH, Control("Esc", "leave the face"), _ORBIT, _ZOOM)
    if state.selected and not mouse.latch and correcting.is_ready(state):
        return (Control("Drag", "correct this moment"), Control("Space", "play"), _SWEEP, _ORBIT, _ZOOM)
    if state.selected and not mouse.latch and counting_in.is_offered(state):
        return (Control("Drag", "move it now"), Control("Press and hold", "get a count-in"), _SWEEP, _ORBIT, _ZOOM)
    if state.selected:
        return (_TAP if mouse.latch else _TEACH, _SWEEP, _ORBIT, _ZOOM)
    return (_SELECT, _LIMB, _ORBIT, _ZOOM)
