"""A ragdoll in MuJoCo. What goes in and comes out is in model space; inside, the creature has a set size in metres."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from creature_teacher.maths import quat, transforms
from creature_teacher.maths.arrays import UP, Bools, Floats, cross
from creature_teacher.motion.falling.ragdoll import Link, Ragdoll

STEP_S = 1 / 240
GRAVITY_M_S2 = 9.81
_FLOOR, _CAPSULES = 1, 2  # collision masks
_FRICTION = 0.7
_CONTACT_S, _CONTACT_DAMPING = 0.012, 0.6  # a little under critical damping, so that a body bounces as it lands
_LEAST_MASS = 0.004  # of the whole: far lighter links make the solver jitter
_CARRIER_MASS = 100.0  # of the whole, so that a limb does not shake what carries it
_SKIN_DEPTH_M = 0.002  # a flat sheet has no convex hull until it is given some
_TETRAHEDRON = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]) / np.sqrt(3)


@dataclass(frozen=True)
class World:
    metres_per_unit: float
    floor_y: float | None  # None under water, where there is no weight either


class Solver:
    """Links that are not `limp` follow the matrices they are given. Every link starts unturned."""

    def __init__(self, ragdoll: Ragdoll, limp: Bools, world: World) -> None:
        import mujoco  # It takes a third of a second to load.

        self._mujoco, self._links, self._limp, self._scale = mujoco, ragdoll.links, limp, world.metres_per_unit
        self._origin = ragdoll.links[0].anchor
        self._anchors = np.array([link.anchor for link in ragdoll.links])
        mujoco.set_mju_user_warning(lambda _message: None)  # By default it writes a log file; `failed` reports instead.
        spec = self._spec(world)
        self._spare_overlaps(spec)
        self._model = spec.compile()
        self._data = mujoco.MjData(self._model)
        self._bodies = np.array([self._model.body(f"link {index}").id for index in range(len(limp))])
        self._followers = np.flatnonzero(~limp)
        self._mocaps = [self._model.body(f"guide {index}").mocapid[0] for index in self._followers]
        self._joints = {
            index: self._model.joint(f"joint {index}") for index in np.flatnonzero(limp).tolist() if index > 0
        }
        self._sprung = np.array([joint.id for joint in self._joints.values()], int)
        self._tones = np.array([self._links[index].joint.tone for index in self._joints])
        self._inertias = np.array([joint.M0.mean() for joint in self._joints.values()])
        mujoco.mj_forward(self._model, self._data)

    @property
    def failed(self) -> bool:
        return bool(self._data.warning[self._mujoco.mjtWarning.mjWARN_BADQACC].number)

    def launch(self, velocities: Floats, spins: Floats) -> None:
        """Each link's anchor's velocity and its angular velocity, (L, 3) both."""
        for index, link in enumerate(self._links):
            body = self._model.body(self._bodies[index])
            start, count = body.dofadr[0], body.dofnum[0]
            if count == 6:
                self._data.qvel[start : start + 6] = *(velocities[index] * self._scale), *spins[index]
            elif count:
                own = spins[index] - spins[link.parent]
                self._data.qvel[start : start + count] = own if link.joint.axis is None else own @ link.joint.axis
        self._mujoco.mj_forward(self._model, self._data)

    def draw_towards(self, rotations: Floats) -> None:
        """Moves the joints' springs: they now rest with each link turned like this (L, 4) on its parent."""
        for index, joint in self._joints.items():
            axis, rotvec = self._links[index].joint.axis, quat.to_rotvec(rotations[index])
            at, reach_rad = joint.qposadr[0], np.linalg.norm(rotvec) if axis is None else rotvec @ axis
            if axis is None:
                self._model.qpos_spring[at : at + 4] = np.roll(rotations[index], 1)
            else:
                self._model.qpos_spring[at] = reach_rad
            joint.range[:] = min(joint.range[0], reach_rad), max(joint.range[1], reach_rad)

    def tense(self, limp_rad_s: float, least_rad_s: float, damping_per_s: float) -> None:
        """A joint's spring has the natural frequency `limp_rad_s` times its tone, and no less than `least_rad_s`."""
        rates = np.maximum(limp_rad_s * self._tones, least_rad_s)
        self._model.jnt_stiffness[self._sprung] = self._inertias * rates**2
        by_joint = np.zeros(self._model.njnt)
        by_joint[self._sprung] = self._inertias * (damping_per_s + 0.8 * rates)
        self._model.dof_damping[:] = by_joint[self._model.dof_jntid]

    def urge(self, spin_rad_s2: Floats, drag_per_s: float) -> None:
        """Turns the whole body about its centre of mass as if it were rigid, and holds every link back."""
        model, data, bodies = self._model, self._data, self._bodies[self._limp]
        masses, centres = model.body_mass[bodies, None], data.xipos[bodies]
        arms = centres - (masses * centres).sum(0) / masses.sum()
        spins, at_origin = np.hsplit(data.cvel[bodies], 2)
        velocities = at_origin + cross(spins, centres - data.subtree_com[model.body_rootid[bodies]])
        data.xfrc_applied[bodies, :3] = masses * (cross(spin_rad_s2, arms) - drag_per_s * velocities)
        inertias = model.body_inertia[bodies].min(1, keepdims=True)
        data.xfrc_applied[bodies, 3:] = inertias * (spin_rad_s2 - drag_per_s * spins)

    def guide(self, moved: Floats) -> None:
        """Puts the links that are not limp where these matrices (L, 4, 4) take them from the start."""
        places = transforms.apply(moved[self._followers], self._anchors[self._followers])
        self._data.mocap_pos[self._mocaps] = self._in_metres(places)
        self._data.mocap_quat[self._mocaps] = np.roll(transforms.decompose(moved[self._followers])[1], 1, axis=-1)

    def step(self) -> None:
        self._mujoco.mj_step(self._model, self._data)

    def rotation_and_spin(self, link: int) -> tuple[Floats, Floats]:
        body = self._bodies[link]
        return np.roll(self._data.xquat[body], -1), self._data.cvel[body, :3].copy()

    def moved(self) -> Floats:
        """(L, 4, 4): what takes each link from its start to where it is."""
        self._mujoco.mj_kinematics(self._model, self._data)
        matrices = np.tile(np.eye(4), (len(self._links), 1, 1))
        matrices[:, :3, :3] = self._data.xmat[self._bodies].reshape(-1, 3, 3)
        places = self._data.xpos[self._bodies] / self._scale + self._origin
        matrices[:, :3, 3] = places - transforms.apply(matrices, self._anchors)
        return matrices

    def _in_metres(self, points: Floats) -> Floats:
        return (points - self._origin) * self._scale

    def _spec(self, world: World) -> Any:
        mujoco = self._mujoco
        spec = mujoco.MjSpec()
        spec.compiler.degree = False
        spec.option.timestep, spec.option.iterations, spec.option.tolerance = STEP_S, 20, 1e-5
        spec.option.gravity = -UP * GRAVITY_M_S2 * (world.floor_y is not None)
        spec.default.geom.friction[0], spec.default.geom.solref = _FRICTION, (_CONTACT_S, _CONTACT_DAMPING)
        if world.floor_y is not None:
            place = UP * (world.floor_y - self._origin[1]) * self._scale
            plane = {"type": mujoco.mjtGeom.mjGEOM_PLANE, "size": (0, 0, 1), "quat": (1, -1, 0, 0)}
            spec.worldbody.add_geom(**plane, pos=place, contype=0, conaffinity=_FLOOR)
        volumes = np.array([_volume(link) for link in self._links])
        masses = np.maximum(volumes / volumes.sum(), _LEAST_MASS)
        carriers = {link.parent for link, limp in zip(self._links, self._limp, strict=True) if limp}
        bodies: list[Any] = []
        for index, link in enumerate(self._links):
            bodies.append(self._limp_body(spec, bodies, index) if self._limp[index] else self._follower(spec, index))
            mass = masses[index] if self._limp[index] or index not in carriers else _CARRIER_MASS
            self._add_shapes(spec, bodies[-1], index, link, mass)
        return spec

    def _limp_body(self, spec: Any, bodies: list[Any], index: int) -> Any:
        link, kinds = self._links[index], self._mujoco.mjtJoint
        if link.parent < 0:
            body = spec.worldbody.add_body(name=f"link {index}")
            body.add_freejoint()
            return body
        place = (link.anchor - self._links[link.parent].anchor) * self._scale
        body = bodies[link.parent].add_body(name=f"link {index}", pos=place)
        hinge = link.joint.axis is not None
        kind = {"type": kinds.mjJNT_HINGE, "axis": link.joint.axis} if hinge else {"type": kinds.mjJNT_BALL}
        body.add_joint(name=f"joint {index}", range=link.joint.range_rad, limited=True, armature=2e-5, **kind)
        return body

    def _follower(self, spec: Any, index: int) -> Any:
        """A body that is only put in place has no speed to pass on. So a heavy one is welded to such a guide."""
        mujoco, place = self._mujoco, self._in_metres(self._links[index].anchor)
        guide = spec.worldbody.add_body(name=f"guide {index}", pos=place, mocap=True)
        if not any(link.parent == index and limp for link, limp in zip(self._links, self._limp, strict=True)):
            return guide.add_body(name=f"link {index}")
        body = spec.worldbody.add_body(name=f"link {index}", pos=place, gravcomp=1)
        body.add_freejoint()
        weld = {"type": mujoco.mjtEq.mjEQ_WELD, "objtype": mujoco.mjtObj.mjOBJ_BODY, "solref": (2.5 * STEP_S, 1)}
        spec.add_equality(**weld, name1=guide.name, name2=body.name)
        return body

    def _add_shapes(self, spec: Any, body: Any, index: int, link: Link, mass: float) -> None:
        kinds, limp = self._mujoco.mjtGeom, bool(self._limp[index])
        ends, size = (link.ends - link.anchor) * self._scale, (link.radius * self._scale, 0, 0)
        touches = {"contype": _CAPSULES * limp, "conaffinity": _CAPSULES, "condim": 1}
        body.add_geom(type=kinds.mjGEOM_CAPSULE, fromto=ends.ravel(), size=size, mass=mass, **touches)
        if limp and len(link.skin):
            points = (link.skin - link.anchor)[:, None] * self._scale + _SKIN_DEPTH_M * _TETRAHEDRON
            mesh = spec.add_mesh(name=f"skin {index}", uservert=points.ravel())
            body.add_geom(type=kinds.mjGEOM_MESH, meshname=mesh.name, mass=0, contype=_FLOOR, conaffinity=0)

    def _spare_overlaps(self, spec: Any) -> None:
        """Links that overlap at the start would be thrown apart, so they may pass through each other."""
        model = spec.compile()
        data = self._mujoco.MjData(model)
        self._mujoco.mj_forward(model, data)
        for first, second in sorted({tuple(sorted(pair)) for pair in model.geom_bodyid[data.contact.geom].tolist()}):
            if first > 0:
                spec.add_exclude(bodyname1=model.body(first).name, bodyname2=model.body(second).name)


def _volume(link: Link) -> float:
    return float(link.radius**2 * (np.linalg.norm(link.ends[1] - link.ends[0]) + 4 / 3 * link.radius))
