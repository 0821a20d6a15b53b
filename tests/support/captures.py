"""A scripted capture of a person who walks, as BVH text in any convention."""

import numpy as np

from creature_teacher.maths import quat

X, Y, Z = np.eye(3)
FPS, CYCLE_S, SPEED = 60, 1.2, 1.0
THIGH = SHIN = 0.42
ANKLE_HEIGHT, HIP_HEIGHT, ON_GROUND = 0.07, 0.84, 0.6
Z_UP = quat.from_rotvec(X * np.pi / 2)


def bones(arm=X):
    """Each one's name, parent and offset. Those without a name are end sites."""
    listed = [("Hips", -1, (0, 0, 0)), ("Spine", 0, (0, 0.12, 0)), ("Chest", 1, (0, 0.22, 0))]
    listed += [("Neck", 2, (0, 0.22, 0)), ("Head", 3, (0, 0.1, 0)), ("", 4, (0, 0.2, 0))]

    def chain(parent, side, links):
        for name, offset in links:
            listed.append(
                (name and ("Left" if side > 0 else "Right") + name, parent, np.multiply(offset, (side, 1, 1)))
            )
            parent = len(listed) - 1

    for side in (1, -1):
        chain(2, side, [("Arm", (0.2, 0.17, 0)), ("ForeArm", 0.29 * arm), ("Hand", 0.26 * arm), ("", 0.16 * arm)])
    for side in (1, -1):
        leg = [("UpLeg", (0.1, 0, 0)), ("Leg", -THIGH * Y), ("Foot", -SHIN * Y), ("Toe", (0, -ANKLE_HEIGHT, 0.13))]
        chain(0, side, [*leg, ("", 0.07 * Z)])
    return listed


def walk(seconds, turn_rad_s=0.0, arm=X, waits_s=0.0):
    """The hips' path, and each joint's turn on its parent. It stands still for `waits_s` first."""
    times_s = np.maximum(np.arange(round(seconds * FPS) + 1) / FPS - waits_s, 0)
    headings = turn_rad_s * times_s
    steps = SPEED * np.gradient(times_s)[:, None] * np.column_stack([np.sin(headings), 0 * headings, np.cos(headings)])
    turns = {"Hips": quat.about_y(headings)}
    for name, side, delay in (("Left", 1, 0.0), ("Right", -1, 0.5)):
        phases = (times_s / CYCLE_S + delay) % 1
        swung = np.clip((phases - ON_GROUND) / (1 - ON_GROUND), 0, 1)
        ahead = SPEED * CYCLE_S * (ON_GROUND / 2 - phases + swung * swung * (3 - 2 * swung))
        down = HIP_HEIGHT - ANKLE_HEIGHT - 0.02 - 0.1 * np.sin(np.pi * swung) ** 2
        lean, bend = np.arctan2(ahead, down), np.arccos(np.minimum(np.hypot(ahead, down) / (THIGH + SHIN), 1))
        for joint, angles in (("UpLeg", -lean - bend), ("Leg", 2 * bend), ("Foot", lean - bend)):
            turns[name + joint] = quat.from_rotvec(np.outer(angles, X))
        hanging = quat.between(arm * (side, 1, 1), np.array([0.2 * side, -1, 0]))
        turns[name + "Arm"] = quat.mul(quat.from_rotvec(np.outer(0.4 * np.cos(2 * np.pi * phases), X)), hanging)
    return steps.cumsum(0) + (HIP_HEIGHT - 0.02) * Y, turns


def bvh_text(seconds=2 * CYCLE_S, order="ZXY", units=1.0, turned=quat.IDENTITY, own_axes=False, named=str, **walking):
    """`turned` turns the whole file. With `own_axes` every bone lies along its own X, so the zero pose is a heap."""
    from scipy.spatial.transform import Rotation

    skeleton, (path, turns) = bones(walking.get("arm", X)), walk(seconds, **walking)
    children = [[child for child, bone in enumerate(skeleton) if bone[1] == node] for node in range(len(skeleton))]
    # From each joint's axes in the file to those of the body at rest; the last is the file's own space.
    axes = [
        quat.between(X, np.array(skeleton[below[0]][2])) if own_axes and below else quat.inverse(turned)
        for below in children
    ]
    axes.append(quat.inverse(turned))
    lines, columns = ["HIERARCHY"], [quat.rotate(turned, path) * units]

    def write(node):
        name, parent, offset = skeleton[node]
        lines.extend([f"{'JOINT' if node else 'ROOT'} {named(name)}" if name else "End Site", "{"])
        lines.append(
            "OFFSET {:.6f} {:.6f} {:.6f}".format(
                *quat.rotate(quat.inverse(axes[parent]), np.array(offset, float)) * units
            )
        )
        if name:
            channels = [f"{axis}position" for axis in "XYZ" if not node] + [f"{axis}rotation" for axis in order]
            lines.append(f"CHANNELS {len(channels)} {' '.join(channels)}")
            own = quat.mul(
                quat.inverse(axes[parent]), quat.mul(turns.get(name, quat.identities(len(path))), axes[node])
            )
            columns.append(Rotation.from_quat(own).as_euler(order, degrees=True, suppress_warnings=True))
        for child in children[node]:
            write(child)
        lines.append("}")

    write(0)
    lines += ["MOTION", f"Frames: {len(path)}", f"Frame Time: {1 / FPS:.8f}"]
    return "\n".join([*lines, *(" ".join(f"{number:.5f}" for number in row) for row in np.hstack(columns)), ""])
