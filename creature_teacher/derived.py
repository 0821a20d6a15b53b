"""Values that follow from one immutable value alone."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
ATTRIBUTE = "_derived"


def derived(function: Function) -> Function:
    """As `cached_property`, for a function: results are kept on its first argument, and are freed with it."""

    @wraps(function)
    def kept_or_made(owner: object, *arguments: object) -> Any:
        kept, key = vars(owner).setdefault(ATTRIBUTE, {}), (function, *arguments)
        if key not in kept:
            kept[key] = function(owner, *arguments)
        return kept[key]

    return cast(Function, kept_or_made)
