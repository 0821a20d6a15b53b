"""The stand-in SteamVR, as a test sets it: a headset, two controllers or bare hands, and their faults."""

import ctypes
import math
import traceback

import numpy as np
import openvr

from tests.support.steamvr import manifests
from tests.support.steamvr.building import Loader, World

SIDES = ("left", "right")
# Lopsided both ways, and canted outwards, so that a swapped sign or a dropped rotation shows.
TANGENTS = ((-1.3, 1.0, -1.25, 1.05), (-1.0, 1.3, -1.25, 1.05))
CANT_RAD = math.radians(5)
STEAM_LINK_HAND = "svl_hand_interaction_augmented"


def environment(library):
    """What makes Valve's loader open this library."""
    folder = str(library.parents[2])
    return {"VR_OVERRIDE": folder, "VR_CONFIG_PATH": folder, "VR_LOG_PATH": folder}


def looking(position_m, aim):
    """A level (4, 4) pose that looks along its own -Z."""
    back = -np.asarray(aim, float) / np.linalg.norm(aim)
    right = np.cross((0, 1, 0), back) if abs(back[1]) < 1 else np.array([1.0, 0, 0])
    right /= np.linalg.norm(right)
    return np.vstack([np.column_stack([right, np.cross(back, right), back, position_m]), (0, 0, 0, 1)])


def _write(matrix34, matrix):
    np.frombuffer(matrix34, np.float32)[:] = matrix[:3].ravel()


class StandIn:
    """Making one resets the runtime. `world` is its memory: see `building.World` for the rest of what can be set."""

    def __init__(self, library, eye_size_px=(96, 108)):
        self._library = ctypes.CDLL(str(library))  # kept, as the loader unloads its own handle
        self.world = world = World.in_dll(self._library, "world")
        ctypes.memset(ctypes.byref(world), 0, ctypes.sizeof(world))
        self._loaders = self._loader(self._load_application), self._loader(self._load_actions)
        world.load_application, world.load_actions = self._loaders
        self._failures, self._inputs, self._manifest = [], [], None
        self.lacking = set()  # physical inputs that the driver does not have
        self.eyes = None
        world.present, world.eye_size_px[:] = True, eye_size_px
        for hand in world.hands:
            hand.controller_type, hand.tracking_level = b"knuckles", openvr.VRSkeletalTracking_Partial
        np.ctypeslib.as_array(world.tangents)[:] = TANGENTS
        self.set_eye_distance(0.064)
        self.set_hidden_area([[(x, y), (abs(x - 0.12), y), (x, abs(y - 0.12))] for x in (0, 1) for y in (0, 1)])
        for pose in (world.head, *(hand.pose for hand in world.hands)):
            pose.bDeviceIsConnected = True
            self.track(pose)
        self.move_head((0, 1.6, 0))
        self.move_hand("left", (-0.3, 0.9, 0.0), (0, -1, -0.2))
        self.move_hand("right", (0.3, 0.9, 0.0), (0, -1, -0.2))

    def take_complaints(self):
        complaints = self.world.complaints.decode().splitlines() + self._failures
        self.world.complaints, self._failures = b"", []
        return complaints

    def hand(self, side):
        return self.world.hands[SIDES.index(side)]

    def move_head(self, position_m, aim=(0, 0, -1)):
        self.room_from_head = looking(position_m, aim)
        _write(self.world.head.mDeviceToAbsoluteTracking, self.room_from_head)

    def move_hand(self, side, position_m, aim):
        _write(self.hand(side).pose.mDeviceToAbsoluteTracking, looking(position_m, aim))

    def push(self, side, physical_input, x=1.0, y=0.0):
        """Such as "trigger/pull", "a/click" or "thumbstick/position". It reaches an action through the bindings."""
        self.hand(side).inputs[self._index(physical_input)][:] = (x, y)

    def track(self, pose, result=openvr.TrackingResult_Running_OK, valid=True):
        pose.bPoseIsValid, pose.eTrackingResult = valid, result

    def send(self, event):
        self.world.events[self.world.event_count] = event
        self.world.event_count += 1

    def connect(self, side, on):
        self.hand(side).pose.bDeviceIsConnected = on
        self.send(openvr.VREvent_TrackedDeviceActivated if on else openvr.VREvent_TrackedDeviceDeactivated)

    def use_controllers(self, controller_type, sides=SIDES, tracking_level=openvr.VRSkeletalTracking_Partial):
        for side in sides:
            self.hand(side).controller_type, self.hand(side).tracking_level = controller_type.encode(), tracking_level
        self.send(openvr.VREvent_TrackedDeviceActivated)
        self.send(openvr.VREvent_TrackedDeviceRoleChanged)
        if self._manifest:
            self._load_actions(self._manifest)

    def use_bare_hands(self, controller_type=STEAM_LINK_HAND, sides=SIDES):
        self.use_controllers(controller_type, sides, openvr.VRSkeletalTracking_Full)

    def is_bare(self, side):
        return self.hand(side).tracking_level == openvr.VRSkeletalTracking_Full

    def pose_hand(self, side, rotation, root_m, bones_m):
        _write(self.hand(side).pose.mDeviceToAbsoluteTracking, np.column_stack([rotation, root_m]))
        np.ctypeslib.as_array(self.hand(side).bones_m)[:] = bones_m

    def set_eye_distance(self, metres):
        self.head_from_eyes = [
            looking((sign * metres / 2, 0, 0.01), (sign * math.tan(CANT_RAD), 0, -1)) for sign in (-1, 1)
        ]
        for matrix34, matrix in zip(self.world.head_from_eye, self.head_from_eyes, strict=True):
            _write(matrix34, matrix)
        self.send(openvr.VREvent_IpdChanged)

    def set_hidden_area(self, triangles):
        self.world.hidden_triangles = len(triangles)
        np.ctypeslib.as_array(self.world.hidden_area)[:, : 3 * len(triangles)] = np.reshape(triangles, (-1, 2))

    def watch_eyes(self):
        """From now on `eyes` is what was last submitted: (2, H, W, 3), the top row first."""
        width, height = self.world.eye_size_px
        pixels = np.zeros((2, height, width, 3), np.uint8)
        self.world.pixels[:] = [eye.ctypes.data for eye in pixels]
        self.eyes = pixels[:, ::-1]

    def pixel_of(self, eye, point_m):
        """Where a point belongs in an eye, from its top left, by the tangents alone."""
        x, y, z, _ = np.linalg.solve(self.room_from_head @ self.head_from_eyes[eye], (*point_m, 1))
        (left, right, lower, upper), (width, height) = TANGENTS[eye], self.world.eye_size_px
        return np.array([(x / -z - left) / (right - left) * width, (upper - y / -z) / (upper - lower) * height])

    def _index(self, physical_input):
        if physical_input not in self._inputs:
            self._inputs.append(physical_input)
        return self._inputs.index(physical_input)

    def _loader(self, load):
        def guarded(path):
            try:
                load(path.decode())
            except (AssertionError, LookupError, ValueError, OSError, AttributeError):
                self._failures.append(traceback.format_exc())  # ctypes would swallow it
                return False
            return True

        return Loader(guarded)

    def _load_application(self, path):
        self.world.application_key = manifests.application_key(path).encode()

    def _load_actions(self, path):
        self._manifest, world = path, self.world
        action_set, types, files = manifests.read_actions(path)
        world.action_set, world.action_count = action_set.encode(), len(types)
        actions = dict(zip(types, world.actions, strict=False))
        for name, action in actions.items():
            action.name, action.type, action.inputs[:] = name.encode(), types[name].encode(), (-1, -1)
        for hand_side in SIDES:
            kind = self.hand(hand_side).controller_type.decode()
            bound = manifests.read_bindings(files[kind], kind, action_set, types) if kind in files else ()
            for name, side, physical in bound:
                if side == hand_side and physical not in self.lacking:
                    actions[name].inputs[SIDES.index(side)] = self._index(physical)
