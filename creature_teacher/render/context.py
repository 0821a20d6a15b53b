"""An OpenGL context with no window."""

import sys

import moderngl

from creature_teacher.errors import InputError

_GL_VERSION = 330
_LINUX_REMEDY = (
    "install your graphics driver, or Mesa (Debian and Ubuntu: sudo apt install libegl1 libgl1 libgl1-mesa-dri)"
)
_REMEDY = "install the driver from your graphics card's maker; a virtual machine or remote desktop may have none"

# Only development packages install the unversioned library names that moderngl looks for by itself.
_LINUX_BACKENDS: tuple[dict[str, str], ...] = (
    {"backend": "egl", "libgl": "libGL.so.1", "libegl": "libEGL.so.1"},
    {"backend": "egl", "libgl": "libOpenGL.so.0", "libegl": "libEGL.so.1"},
    {"libgl": "libGL.so.1", "libx11": "libX11.so.6"},
)


def headless_context() -> moderngl.Context:
    """A new context, made current. Release it when done."""
    linux = sys.platform == "linux"
    causes = []
    for backend in _LINUX_BACKENDS if linux else ({},):
        try:
            ctx = moderngl.create_context(require=_GL_VERSION, standalone=True, **backend)  # type: ignore[arg-type]
        except Exception as error:  # noqa: BLE001 (the backends raise bare Exceptions)
            causes.append(str(error))
        else:
            ctx.extra = ctx.simple_framebuffer((1, 1))  # what is bound in place of a window's screen
            return ctx
    raise InputError(f"OpenGL 3.3 is not available ({causes[0]}); {_LINUX_REMEDY if linux else _REMEDY}")
