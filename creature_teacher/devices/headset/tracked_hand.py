"""One of the person's hands from frame to frame, whether it holds a controller or is bare."""

import math

from creature_teacher.controls.frame import Side
from creature_teacher.devices.headset.hand_shape import HandShape, direction
from creature_teacher.devices.headset.presses import Press, pull_between
from creature_teacher.devices.headset.protocol import Controller, Ray
from creature_teacher.maths.arrays import Floats, Vec3
from creature_teacher.teaching.tracking import BRIDGED_BARE_LOSS_S, BRIDGED_LOSS_S

# Each pair is where a press begins and where it ends. Between the tips of thumb and forefinger:
_PINCH_GAP_M = (0.02, 0.036)
# The reach of the straightest finger, in palms. A pinch or a poke keeps the forefinger straighter than this.
_FIST_REACH = (1.12, 1.35)
# Cameras that find a hand again guess its fingers at first, so for this long they open nothing.
_FINGERS_DOUBTED_S = 0.12
_SHOULDER_ASIDE_M, _SHOULDER_BELOW_M = 0.13, 0.17
_CENTRED = (0.0, 0.0)


class TrackedHand:
    def __init__(self, side: Side) -> None:
        self.side = side
        self.trigger, self.grip = Press(), Press()  # of a bare hand, its pinch and its fist
        self.poke = Press()  # the panel works this one, as only it knows where the finger is against it
        self.ray: Ray | None = None  # from the cursor; None while the studio must treat the hand as lost
        self.stick = _CENTRED
        self.is_bare = False
        self.shape: HandShape | None = None  # while it is bare and in sight
        self.present_s = -math.inf  # when it was last a bare hand in sight, or a controller that is switched on
        self._seen_s = self._lost_s = -math.inf
        self._broke_off = False

    def follow(self, controller: Controller | None, t_s: float, offset_m: float, teaching: bool) -> None:
        """`teaching` says that this hand holds a gesture."""
        self._broke_off &= teaching
        if controller is None:
            self._lose(None)
            return
        self.present_s, self.stick = t_s, controller.stick
        if self.is_bare:
            self.is_bare = False
            self._lose(None)
        elif (tip := controller.tip) is None:
            self._lose((controller.trigger, controller.grip) if t_s - self._seen_s <= BRIDGED_LOSS_S else None)
            self.stick = controller.stick
        else:
            self._see(t_s, Ray(tip.at(offset_m), tip.aim) if offset_m else tip, controller.trigger, controller.grip)

    def follow_bare(self, joints_m: Floats | None, t_s: float, head_m: Vec3, teaching: bool) -> None:
        """Nothing is known of fingers that are out of sight, so whatever they held is taken to be held still."""
        self._broke_off &= teaching
        try:
            shape = None if joints_m is None else HandShape(joints_m, self.side)
        except ValueError:
            shape = None
        if shape is None or not self.is_bare:
            self._lose((1.0, 1.0) if self.is_bare and t_s - self._seen_s <= BRIDGED_BARE_LOSS_S else None)
            self.is_bare, self._lost_s = True, t_s
            return
        self.shape, self.present_s = shape, t_s
        pinch, fist = pull_between(shape.gap_m, *_PINCH_GAP_M), pull_between(max(shape.reaches), *_FIST_REACH)
        if t_s - self._lost_s < _FINGERS_DOUBTED_S:
            pinch, fist = max(pinch, self.trigger.down), max(fist, self.grip.down)
        if self.trigger.down:
            fist = 0.0
        elif self.grip.down or shape.reaches[0] < _FIST_REACH[0]:  # In a fist the thumb lies on the forefinger.
            self.trigger.spend()
            pinch = 1.0
        self._see(t_s, Ray(shape.pinch_m, direction(self._shoulder_m(head_m, shape), shape.pinch_m)), pinch, fist)

    def _shoulder_m(self, head_m: Vec3, shape: HandShape) -> Vec3:
        """A bare hand aims from here, as its wrist is too unsteady to. Turning the head does not move it."""
        (x, y, z), (hand_x, _, hand_z) = head_m, shape.pinch_m
        ahead_x, _, ahead_z = direction((x, 0.0, z), (hand_x, 0.0, hand_z))
        aside_m = _SHOULDER_ASIDE_M if self.side == "right" else -_SHOULDER_ASIDE_M
        return (x - aside_m * ahead_z, y - _SHOULDER_BELOW_M, z + aside_m * ahead_x)

    def _see(self, t_s: float, ray: Ray, trigger: float, grip: float) -> None:
        self._seen_s = t_s
        if self._broke_off:
            # Shown with its trigger up, it would commit the gesture. It stays lost until the studio has dropped that.
            return
        self.trigger.follow(trigger)
        self.grip.follow(grip)
        self.ray = ray

    def _lose(self, bridged_pulls: tuple[float, float] | None) -> None:
        was_pinching = self.trigger.down
        if bridged_pulls is None:
            self.trigger.spend()
            self.grip.spend()
        else:
            self.trigger.bridge(bridged_pulls[0])
            self.grip.bridge(bridged_pulls[1])
        self.poke.spend()
        self._broke_off |= was_pinching and not self.trigger.down
        self.ray, self.shape, self.stick = None, None, _CENTRED
