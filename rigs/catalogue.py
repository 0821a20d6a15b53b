"""The built-in creatures by name."""

from collections.abc import Callable

from rigs.creatures import fish, fox, pendulum, roach, skull
from rigs.figure import Figure

CREATURES: dict[str, Callable[[], Figure]] = {
    "pendulum": pendulum.build,
    "skull": skull.build,
    "roach": roach.build,
    "fox": fox.build,
    "fish": fish.build,
}
