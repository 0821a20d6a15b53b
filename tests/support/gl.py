"""A headless OpenGL context for tests: import the `gl` fixture into the test module."""

import pytest

from creature_teacher.errors import InputError
from creature_teacher.render.context import headless_context
from tests.support.needs import need


@pytest.fixture(scope="module")
def gl():
    """One for each module, as other modules' windows and commands make their own contexts current."""
    try:
        ctx = headless_context()
    except InputError as error:
        ctx, cause = None, error
    need(ctx is not None, f"OpenGL: {cause if ctx is None else ''}")
    yield ctx
    ctx.release()
