"""What a player asks for with a button: an attack, a hit, a death, or taking to the air."""

from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from creature_teacher.document.document import Document, Role
from creature_teacher.drive.motions import Motion
from creature_teacher.drive.roles import LONGEST_S, Cast, as_chosen, rank_in, roles_in_move_set, words_of
from creature_teacher.maths.arrays import smoothstep

Act = Literal["attack", "hit", "death", "fly"]
OneShot = Literal["attack", "hit", "death"]
ONE_SHOTS: tuple[OneShot, ...] = get_args(OneShot)

# Each is the start of a word, the likeliest first.
_WORDS: dict[Role, tuple[str, ...]] = {
    "attack": ("attack", "bite", "punch", "kick", "slash", "melee"),
    "hit": ("hit", "hurt", "damage", "flinch"),
    "death": ("death", "die", "dying"),
    "fly": ("flap", "fly", "flight"),
    "glide": ("glid", "soar"),
}
ACT_ROLES = tuple(_WORDS)
_SINKS_BY = 0.5  # of a death's length: what hovered has come down by then


def found_acts(document: Document) -> Cast:
    """Before the person's own choices. The clip being worked on goes first, then the move set, then by name."""
    made, found = roles_in_move_set(document), {}
    clips = [clip for clip in document.moving_clips if clip.duration_s <= LONGEST_S]
    for role, starts in _WORDS.items():
        ranks = {clip: rank for clip in clips if (rank := rank_in(clip.name, starts)) is not None}
        if role == "fly":
            ranks = {clip: rank for clip, rank in ranks.items() if rank_in(clip.name, _WORDS["glide"]) is None}
        if role in made:
            ranks[made[role]] = -1
        if ranks:
            found[role] = min(
                ranks,
                key=lambda clip: (clip is not document.clip, clip.untouched, ranks[clip], len(words_of(clip.name))),
            )
    return found


def acts_of(document: Document) -> Cast:
    return as_chosen(document, found_acts(document), ACT_ROLES)


def one_shot(motion: Motion, lift: float, last_lift: float) -> Motion:
    """On the spot. The clip places its own feet."""
    keys = np.arange(motion.frames + 1)
    lifts = lift + (last_lift - lift) * smoothstep(keys / (_SINKS_BY * motion.frames))
    return replace(motion, lift=lifts, down=np.zeros_like(motion.down), speed=0.0, loops=False)
