"""A clip's thrown balls: an empty node that follows each, and its release and flight as numbers."""

import numpy as np

from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.gltf.reader import OUR_EXTRAS
from creature_teacher.formats.gltf.writing.animations import rounded
from creature_teacher.formats.takes.baking import Take
from creature_teacher.maths.arcs import yawed
from creature_teacher.maths.arrays import Floats
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.evaluation.sampling import poses_at_once, runs
from creature_teacher.motion.refining.flight import Flight, ball_radius, flight_of, held_at, throws_of


def add_balls(gltf: Appender, animation: Json, take: Take) -> None:
    plan, table, described = take.plan, take.table, []
    stretch = table.duration_s / plan.clip.duration_s  # from rounding to whole frames
    for number, throw in enumerate(throws_of(plan.clip), 1):
        flight = flight_of(plan, throw)
        node = _ball_node(gltf.gltf_json, number)
        places = _places(take, flight, stretch)
        # A file that we exported earlier has the node already, and so every clip keys it.
        target = {"node": node, "path": "translation"}
        sampler = {**animation["samplers"][0], "output": gltf.add_accessor(places)}
        if keyed := [channel for channel in animation["channels"] if channel["target"] == target]:
            animation["samplers"][keyed[0]["sampler"]] = sampler
        else:
            animation["channels"].append({"sampler": len(animation["samplers"]), "target": target})
            animation["samplers"].append(sampler)
        behind = np.zeros(3) if take.travels else plan.travel_at(np.array([flight.release_s]))[0]
        described.append({"ball_node": node, **_described(plan, flight, flight.release_s * stretch, behind)})
    if described:
        animation["extras"][OUR_EXTRAS]["throws"] = described


def _ball_node(gltf_json: Json, number: int) -> int:
    """Shared by all clips' first balls, or second, and so on."""
    extras, nodes = {OUR_EXTRAS: {"ball": number}}, gltf_json["nodes"]
    for index, node in enumerate(nodes):
        if node.get("extras") == extras:
            return index
    name = "Ball" if number == 1 else f"Ball {number}"
    while any(node.get("name") == name for node in nodes):
        name += "_"
    nodes.append({"name": name, "extras": extras})
    for scene in gltf_json.get("scenes") or ():
        scene["nodes"] = [*(scene.get("nodes") or ()), len(nodes) - 1]
    return len(nodes) - 1


def _places(take: Take, flight: Flight, stretch: float) -> Floats:
    plan, table = take.plan, take.table
    times_s = np.linspace(0, plan.clip.duration_s, table.frames + 1)
    places = flight.at((times_s - flight.release_s) * stretch)
    held = np.flatnonzero(times_s < flight.release_s)
    for keys in runs(len(held), poses_at_once(plan.rig)):
        places[held[keys]] = held_at(plan, flight.throw.holder, times_s[held[keys]])
    if table.loops:
        places[-1] = yawed(places[0], table.heading_rad[-1]) + table.travel[-1]
    return places if take.travels else yawed(places - table.travel, -table.heading_rad)


def _described(plan: Plan, flight: Flight, release_s: float, behind: Floats) -> Json:
    holder, landing = flight.throw.holder, flight.at(np.array([flight.lasts_s]))[0]
    return {
        "node": holder,
        "name": plan.rig.skeleton.names[holder],
        "release_s": rounded(release_s),
        "position": [rounded(value) for value in flight.start - behind],
        "velocity": [rounded(value) for value in flight.velocity],
        "gravity": rounded(flight.throw.gravity),
        "radius": rounded(ball_radius(plan.rig)),
        "flight_s": rounded(flight.lasts_s),
        "landing": [rounded(value) for value in landing - behind],
    }
