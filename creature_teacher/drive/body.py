"""Where a driven creature is, and what it is playing. The ground is model space's, in model units."""

from dataclasses import dataclass, replace

from creature_teacher.drive.acts import ONE_SHOTS
from creature_teacher.drive.motions import BlendInput
from creature_teacher.drive.repertoire import Behaviour, Repertoire

_INAUDIBLE = 1e-6


@dataclass(frozen=True)
class PlayingClip:
    behaviour: Behaviour
    time_s: float = 0.0  # it does not wrap
    fade_frames: int = 0  # over which it takes over from the tracks before it
    age_frames: float = 0.0
    rate: float = 1.0
    effort: float = 1.0  # below 1 a travelling track is mixed with the stand, which shortens its steps
    carried_speed: float = 0.0  # a jump's

    @property
    def faded_in(self) -> float:
        return 1.0 if self.age_frames >= self.fade_frames else self.age_frames / self.fade_frames


@dataclass(frozen=True)
class AboutTurn:
    by_rad: float
    age_frames: int = 0


@dataclass(frozen=True)
class Mover:
    heading_rad: float  # it faces (sin, 0, cos), and a left turn adds to it; it does not wrap
    aim_rad: float  # the heading last asked for
    x: float = 0.0
    z: float = 0.0
    tracks: tuple[PlayingClip, ...] = (PlayingClip("stand"),)  # oldest first
    bend: float = 0.0  # the weight of the left turn in the blend tree, or below 0 of the right
    swerve: float = 0.0  # how hard it has lately been turning, from -1 to 1: what a flyer banks by
    about_turn: AboutTurn | None = None
    clock_s: float = 0.0
    flying: bool = False  # it has taken off, and could land

    @property
    def track(self) -> PlayingClip:
        return self.tracks[-1]

    def with_track(self, track: PlayingClip) -> "Mover":
        return replace(self, tracks=(*self.tracks[:-1], track))

    def share_of(self, behaviour: Behaviour) -> float:
        """How fully it is doing this, from 0 to 1."""
        return sum(weight * track.effort for track, weight in self._weighted() if track.behaviour == behaviour)

    def blend_inputs(self, repertoire: Repertoire) -> list[BlendInput]:
        """Their weights add up to 1."""
        blend_inputs = []
        for track, weight in self._weighted():
            if track.behaviour == "jump":
                blend_inputs.append(BlendInput(repertoire.jump.motion, track.time_s, weight, track.carried_speed))
            elif track.behaviour in ONE_SHOTS and track.behaviour in repertoire.motions:
                blend_inputs.append(BlendInput(repertoire.motions[track.behaviour], track.time_s, weight, 0.0))
            else:
                blend_inputs += self._tree(repertoire, track, weight * track.effort)
                if track.effort < 1:
                    blend_inputs += self._tree(
                        repertoire, PlayingClip("stand", self.clock_s), weight * (1 - track.effort)
                    )
        return [blend_input for blend_input in blend_inputs if blend_input.weight > _INAUDIBLE]

    def speed(self, repertoire: Repertoire) -> float:
        """Each clip's own speed, mixed as their poses are, so that the feet keep pace with the ground."""
        return sum(blend_input.weight * blend_input.speed for blend_input in self.blend_inputs(repertoire))

    def towards(self, later: "Mover", share: float) -> "Mover":
        """Part of the way to itself one step later."""

        def between(a: float, b: float) -> float:
            return a + (b - a) * share

        tracks = tuple(
            replace(
                a,
                time_s=between(a.time_s, b.time_s),
                age_frames=a.age_frames + share,
                effort=between(a.effort, b.effort),
            )
            for a, b in zip(self.tracks, later.tracks, strict=True)
        )
        steady = ("heading_rad", "x", "z", "bend", "swerve", "clock_s")
        heading_rad, x, z, bend, swerve, clock_s = (between(getattr(self, n), getattr(later, n)) for n in steady)
        return Mover(heading_rad, self.aim_rad, x, z, tracks, bend, swerve, self.about_turn, clock_s, self.flying)

    def _weighted(self) -> list[tuple[PlayingClip, float]]:
        weighted, left = [], 1.0
        for track in reversed(self.tracks):
            weighted.append((track, left * track.faded_in))
            left *= 1 - track.faded_in
        return weighted[::-1]

    def _tree(self, repertoire: Repertoire, track: PlayingClip, weight: float) -> list[BlendInput]:
        name = track.behaviour if track.behaviour in repertoire.motions else "move"  # Its role was just emptied.
        straight = repertoire.motions[name]
        blend_inputs = [BlendInput(straight, track.time_s, weight * (1 - abs(self.bend)), straight.speed * track.rate)]
        if self.bend:
            turn = repertoire.turns[name, 1.0 if self.bend > 0 else -1.0]
            blend_inputs.append(
                BlendInput(turn.motion, turn.time_s(track.time_s), weight * abs(self.bend), blend_inputs[0].speed)
            )
        return blend_inputs
