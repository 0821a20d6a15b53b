"""Teach a rigged creature a looping animation by moving it.

The names below are the whole public API, and keep working in later releases. Submodules are internal.
"""

from typing import TYPE_CHECKING, Any

from creature_teacher.errors import InputError

if TYPE_CHECKING:
    from creature_teacher.shell.api import Studio, actions, open_studio, replay

__all__ = ["InputError", "Studio", "actions", "open_studio", "replay"]


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that each command imports only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from creature_teacher.shell import api

    return getattr(api, name)
