"""Gives a project's clips their roles: by name first, which costs nothing, and then by measured speed."""

import re
from collections.abc import Mapping
from dataclasses import replace

from creature_teacher.document.document import Document, Role
from creature_teacher.document.move_set import ROLES, made_moves
from creature_teacher.motion.clips.clip import STANCE_ID, Clip
from creature_teacher.motion.evaluation.plan import Plan
from creature_teacher.motion.moves.style import MoveName

Cast = Mapping[Role, Clip]  # an empty role is left out

# Each is the start of a word, the likeliest first.
AFLOAT_WORDS = ("fly", "flap", "flight", "swim", "glid", "soar")
STEPPING_WORDS = ("run", "jog", "gallop", "sprint", "canter", "trot", "walk", "crawl", "scuttl", "sneak")
_WORDS: dict[Role, tuple[str, ...]] = {
    "jump": ("jump", "leap", "hop"),
    "stand": ("idle", "stand", "survey", "breath", "hover", "wait"),
    "walk": ("walk", "crawl", "sneak"),
    "move": (*STEPPING_WORDS[:6], *AFLOAT_WORDS, "scuttl", "slither", "winding", "move", "locomot"),
}
_SIDES: dict[Role, str] = {"turn_left": "left", "turn_right": "right"}
_TWO_WAYS: tuple[tuple[MoveName, MoveName], ...] = (("Slither", "Hop"), ("Swim", "Fly"))
_OTHER_BUSINESS = re.compile(
    r"(attack|back|bark|bite|block|danc|dead|death|die|dodge|eat|fall|hit|kick|land|lay|lie|melee|punch|shoot|sit|sleep"
    r"|strafe)(s|e|ing|wards?)?|start|stop|to|pose|static"
)
_MOST_MEASURED = 3  # of the clips that are named for a role; twice as many of those whose names say nothing
LONGEST_S = 30.0  # baking a longer clip would put off the start


def words_of(name: str) -> list[str]:
    """Without the armature's name, which Blender puts first."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name.rpartition("|")[2])]


def rank_in(name: str, starts: tuple[str, ...]) -> int | None:
    """The place of the first of these that begins a word of the name."""
    words = words_of(name)
    return next((rank for rank, start in enumerate(starts) if any(word.startswith(start) for word in words)), None)


def cast_of(document: Document) -> Cast:
    return as_chosen(document, found_roles(document), (*_WORDS, *_SIDES))


def as_chosen(document: Document, found: Cast, roles: tuple[Role, ...]) -> Cast:
    """With the person's choices for these roles. A clip since deleted, or made too long, is passed over."""
    cast = dict(found)
    by_id = {clip.id: clip for clip in document.clips if clip.duration_s <= LONGEST_S}
    for role, clip_id in (choice for choice in document.roles if choice[0] in roles):
        if clip_id in by_id:
            cast[role] = by_id[clip_id]
        elif clip_id == STANCE_ID:
            cast.pop(role, None)
    return cast


def found_roles(document: Document) -> Cast:
    """Before the person's own choices. A move set fills its roles, but for the one of the clip being worked on."""
    made = {role: clip for role, clip in roles_in_move_set(document).items() if role in (*_WORDS, *_SIDES)}
    in_set = {move.clip for move in document.move_set.made}
    found = _by_name_and_speed(
        replace(
            document,
            clips=tuple(clip for clip in document.clips if clip.id not in in_set or clip.id == document.current),
        )
    )
    found = {role: clip for role, clip in found.items() if clip.id not in in_set}
    return found | made | {role: clip for role, clip in found.items() if clip.id == document.current}


def roles_in_move_set(document: Document) -> Cast:
    clips = {name: document.clip_by_id(move.clip) for name, move in made_moves(document).items()}
    clips = {name: clip for name, clip in clips.items() if clip.duration_s <= LONGEST_S}
    cast = {role: clips[name] for name, role in ROLES.items() if name in clips}
    # A body with two ways of getting about, and no walk, takes the slower as one.
    for slow, fast in _TWO_WAYS:
        if slow in clips and fast in clips:
            cast |= {"walk": clips[slow], "move": clips[fast]}
    return cast


def _by_name_and_speed(document: Document) -> Cast:
    named: dict[Role | None, list[Clip]] = {}
    for clip in sorted(document.clips, key=lambda clip: _unlikeliness(clip, document)):
        busy = any(_OTHER_BUSINESS.fullmatch(word) for word in words_of(clip.name))
        if (clip.layers or clip.base is not None) and clip.duration_s <= LONGEST_S and not busy:
            named.setdefault(_role_by_name(clip.name), []).append(clip)
    cast: dict[Role, Clip] = {role: clips[0] for role, clips in named.items() if role not in (None, "walk", "move")}
    unnamed = [clip for clip in named.get(None, []) if clip.loops]
    runs, walks = (named.get(role, [])[:_MOST_MEASURED] for role in ("move", "walk"))
    # Where the file names its cycles, its other clips are something else; a taught clip could be anything.
    unnamed = [clip for clip in unnamed if not (clip.untouched and (runs or walks))][: 2 * _MOST_MEASURED]
    speeds = {clip: _forward_speed(document.plan(clip)) for clip in (*runs, *walks, *unnamed)}
    travelling = sorted((clip for clip in unnamed if speeds[clip] > 0), key=lambda clip: -speeds[clip])
    still = [clip for clip in unnamed if speeds[clip] <= 0 and not (clip.untouched and "stand" in cast)]

    movers = [*sorted(runs, key=lambda clip: speeds[clip] <= 0), *travelling, *walks]
    if document.clip in travelling:
        movers.insert(0, document.clip)
    if movers or still:
        cast["move"] = move = movers[0] if movers else still.pop(0)
        slower = [clip for clip in (*walks, *travelling[::-1]) if not 0 < speeds[move] <= speeds[clip]]
        if walk := next((clip for clip in slower if clip is not move), None):
            cast["walk"] = walk
    if still and ("stand" not in cast or still[0] is document.clip):
        cast["stand"] = still[0]
    return cast


def _role_by_name(name: str) -> Role | None:
    words = words_of(name)
    travels = rank_in(name, (*STEPPING_WORDS, *AFLOAT_WORDS)) is not None
    for role, side in _SIDES.items():
        if (side in words and travels) or (rank_in(name, ("turn",)) is not None and {side, side[0]} & set(words)):
            return role
    return next((role for role, starts in _WORDS.items() if rank_in(name, starts) is not None), None)


def _unlikeliness(clip: Clip, document: Document) -> tuple[bool, bool, bool, int, int, float]:
    """The clip being worked on is the one to be judged. After it come taught clips, and then the plainest names."""
    role, words = _role_by_name(clip.name), words_of(clip.name)
    rank = rank_in(clip.name, _WORDS[role]) if role in _WORDS else None
    mixed = sum(rank_in(clip.name, starts) is not None for starts in _WORDS.values()) > 1
    return (
        clip.id != document.current,
        clip.untouched,
        mixed,
        rank or 0,
        len(words),
        clip.duration_s * (role == "jump"),
    )


def _forward_speed(plan: Plan) -> float:
    return float(plan.velocity @ plan.anatomy.forward)
