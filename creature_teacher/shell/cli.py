"""The command line. Each command imports what it needs only when it runs, so that those without a window start fast."""

import argparse
import errno
import gc
import importlib
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from creature_teacher.errors import InputError
from creature_teacher.formats.files.bundled import BUILT_IN_CREATURES
from creature_teacher.shell.terminal import tell

PROGRAM = "creature-teacher"
_RIG_HELP = f"a .glb, .gltf, .vrm, .fbx, .obj, .stl or .ply file, or one of {', '.join(BUILT_IN_CREATURES)}"
_FILE_HELP = f"a .creature project, {_RIG_HELP}"
_SYSTEM_LIBRARIES = (
    "the Microsoft Visual C++ Redistributable for x64"
    if sys.platform == "win32"
    else "your system's X11 and OpenGL libraries (Debian and Ubuntu: sudo apt install libgl1 libegl1 libx11-6)"
)
Parser = argparse.ArgumentParser


def _whole(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}")
        return int(text)

    return parse


def _size(text: str) -> tuple[int, int]:
    width, _, height = text.lower().partition("x")
    return _whole(16, 8192)(width), _whole(16, 8192)(height)


def _json(parser: Parser) -> None:
    parser.add_argument("--json", dest="as_json", action="store_true", help="print JSON, for scripts")


def _out(parser: Parser, kinds: str) -> None:
    parser.add_argument("-o", "--out", type=Path, required=True, help=f"the file to write: {kinds}")


def _window(parser: Parser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--vr", dest="headset", action="store_const", const=True, help="insist on the SteamVR headset")
    where.add_argument("--desktop", dest="headset", action="store_const", const=False, help="use the mouse")
    parser.add_argument("--record", type=Path, metavar="FILE", help="record all input to a .jsonl or .jsonl.gz")
    parser.add_argument("--size", dest="size_px", type=_size, metavar="WxH", help="of the window")


def _engine(parser: Parser) -> None:
    engines = ("godot", "unity", "unreal")
    parser.add_argument("--for", dest="engine", choices=engines, help="add a root bone, and what that engine needs")


def _export_options(parser: Parser) -> None:
    _engine(parser)
    parser.add_argument("--root-motion", action="store_true", help="make walking clips travel")
    parser.add_argument("--fps", type=_whole(1, 240), default=30, help="keys a second (default: 30)")
    parser.add_argument("--clip", dest="clips", action="append", metavar="NAME", help="keep only these; repeatable")
    parser.add_argument("--animation-only", action="store_true", help="leave out meshes, materials and images")
    parser.add_argument("--overwrite", action="store_true", help="allow writing over the source")


def _studio(parser: Parser) -> None:
    parser.add_argument("file", nargs="?", metavar="RIG", help=_FILE_HELP)
    _window(parser)


def _info(parser: Parser) -> None:
    parser.add_argument("rig", metavar="RIG", help=_FILE_HELP)
    _json(parser)


def _replay(parser: Parser) -> None:
    parser.add_argument("recording", type=Path, metavar="RECORDING", help="a .jsonl or .jsonl.gz")
    _out(parser, ".glb, .gltf, .vrm, .vrma, .bvh, .fbx or .creature")
    _export_options(parser)


def _export(parser: Parser) -> None:
    parser.add_argument("project", metavar="PROJECT", help=_FILE_HELP)
    _out(parser, ".glb, .gltf, .vrm, .vrma, .bvh or .fbx")
    _export_options(parser)


def _borrow(parser: Parser) -> None:
    parser.add_argument(
        "source", metavar="SOURCE", help="a .glb, .gltf, .vrm, .vrma, .fbx, .bvh or .creature; it needs no mesh"
    )
    parser.add_argument("--onto", required=True, metavar="RIG", help=_FILE_HELP)
    _out(parser, "any export format, or a .creature")
    _export_options(parser)


def _slider(text: str) -> float:
    if not -1 <= float(text) <= 1:
        raise argparse.ArgumentTypeError("must be from -1 to 1")
    return float(text)


def _animate(parser: Parser) -> None:
    parser.add_argument("rig", metavar="RIG", help=_FILE_HELP)
    _out(parser, ".glb, .gltf, .vrm, .vrma, .bvh, .fbx or .creature")
    _export_options(parser)
    for name, opposite in (("light", "heavy"), ("lively", "calm"), ("sneaking", "proud")):
        parser.add_argument(f"--{name}", type=_slider, metavar="X", help=f"from -1, {opposite}, to 1 (default: 0)")
    parser.add_argument("--attack", choices=("jaw", "horn", "arm", "claw", "tail", "body"), help="what it attacks with")


def _render(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help=_FILE_HELP)
    _out(parser, ".png, .gif or .webp")
    parser.add_argument("--clip", metavar="NAME", help="the clip to draw")
    parser.add_argument("--size", dest="size_px", type=_size, default=(640, 480), metavar="WxH", help="of a frame")
    parser.add_argument("--view", choices=("three-quarter", "front", "side", "top"), default="three-quarter")
    parser.add_argument("--strip", type=_whole(1, 64), metavar="N", help="a .png of N frames side by side")


def _sprites(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help=_FILE_HELP)
    _out(parser, "a .png; its atlas is the .json beside it")
    parser.add_argument("--clip", dest="clips", action="append", metavar="NAME", help="draw only these; repeatable")
    parser.add_argument("--directions", type=int, choices=(1, 4, 8), default=1, help="default: 1, facing right")
    parser.add_argument("--fps", type=_whole(1, 60), default=12, help="frames a second (default: 12)")
    parser.add_argument("--elevation", dest="elevation_deg", type=float, metavar="DEG", help="of the camera, 0 to 90")
    scale = parser.add_mutually_exclusive_group()
    longer = "pixels of a sprite's longer side (default: 128)"
    scale.add_argument("--size", dest="size_px", type=_whole(16, 1024), default=128, metavar="N", help=longer)
    scale.add_argument("--pixels-per-unit", type=float, metavar="X", help="a fixed scale, to match another sheet")
    parser.add_argument("--overwrite", action="store_true", help="allow writing over files that are not a sheet's")


def _rig(parser: Parser) -> None:
    axes = ("x", "y", "z", "-x", "-y", "-z")
    parser.add_argument("mesh", metavar="MESH", help="an .obj, .stl, .ply, .glb, .gltf or .fbx file")
    _out(parser, ".glb, or any other format of export, or .creature")
    parser.add_argument("--keep-skeleton", action="store_true", help="keep its nodes and clips; make new weights")
    parser.add_argument("--up", choices=axes, help="the axis that is up in the file, if it is misjudged; as --up=-z")
    parser.add_argument("--forward", choices=axes, help="the axis that it faces in the file")
    _engine(parser)
    parser.add_argument("--overwrite", action="store_true", help="allow writing over the source")


def _drive(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help=_FILE_HELP)
    parser.add_argument("--measure", action="store_true", help="time the controllers, with no window")
    _json(parser)
    _window(parser)


def _loops(parser: Parser) -> None:
    parser.add_argument("traces", nargs="+", type=Path, metavar="TRACE", help="a CSV file with columns t, x, y, z")
    _json(parser)
    parser.add_argument("--detector", choices=("adaptive", "paper"), default="adaptive")
    parser.add_argument("--plot", type=Path, metavar="PNG", help="draw the traces and their loops")


def _compare(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help=_FILE_HELP)
    parser.add_argument("--clip", metavar="NAME", help="rank the other clips as donors for this one")
    _json(parser)


# Each is `run` in the module of its name in `commands`, called with the arguments by name.
COMMANDS: dict[str, tuple[str, Callable[[Parser], None]]] = {
    "info": ("describe a rig", _info),
    "rig": ("fit a skeleton and skin weights to a bare mesh", _rig),
    "animate": ("give a creature a whole move set", _animate),
    "replay": ("run a recording with no window, and write the result", _replay),
    "export": ("write a project's model with its clips", _export),
    "borrow": ("put the clips of another file on a creature", _borrow),
    "render": ("draw a picture or an animation, with no window", _render),
    "sprites": ("draw clips to a sprite sheet, for a 2D game", _sprites),
    "drive": ("test-drive a creature like a game character", _drive),
    "loops": ("find the loops in hand traces", _loops),
    "compare": ("rank clips by how well they splice together", _compare),
    "doctor": ("report on OpenGL, SteamVR and the controllers", lambda _: None),
}


class _Version(argparse.Action):
    def __call__(self, parser: Parser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(PROGRAM, version(PROGRAM))
        parser.exit()


def parser_for(command: str) -> Parser:
    if command in COMMANDS:
        about, add_arguments = COMMANDS[command]
        parser = Parser(prog=f"{PROGRAM} {command}", description=f"{about[0].upper()}{about[1:]}.", allow_abbrev=False)
        add_arguments(parser)
        return parser
    listing = "\n".join(f"  {name:<9} {about}" for name, (about, _) in COMMANDS.items())
    parser = Parser(
        prog=PROGRAM,
        description="Open the studio, and animate a creature by moving it.",
        epilog=f"other commands (each takes --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    _studio(parser)
    parser.add_argument("--version", action=_Version, nargs=0, default=argparse.SUPPRESS, help="print the version")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    # Our arrays are small, so BLAS threads only spin; and each reserves memory at start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Redirected on Windows, its code page may not hold a name.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    command = words.pop(0) if words and words[0] in COMMANDS else "studio"
    arguments = vars(parser_for(command).parse_args(words))
    try:
        if "engine" in arguments:
            arguments = _with_export_options(**arguments)
        status: int = _imported(command).run(**arguments)
        sys.stdout.flush()
    except InputError as error:
        tell(f"{PROGRAM}: {error}")
        return 2
    except ImportError as error:
        if (error.name or "").startswith("creature_teacher"):
            raise
        tell(f"{PROGRAM}: a library does not load ({error}); install {_SYSTEM_LIBRARIES}")
        return 2
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        tell(f"{PROGRAM}: there is not enough memory to finish. Close other programs, or use fewer or shorter clips")
        return 2
    except OSError as error:
        # The reader, such as `head`, has all it wants. Windows calls writing to a closed pipe an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL) or error.filename is not None:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


def _imported(command: str) -> ModuleType:
    """Importing makes no garbage, and looking for it would add a sixth to the time."""
    gc.disable()
    try:
        return importlib.import_module(f"creature_teacher.shell.commands.{command}")
    finally:
        gc.freeze()
        gc.enable()


def _with_export_options(out: Path, clips: list[str] | None = None, **others: Any) -> dict[str, Any]:
    from creature_teacher.formats.export import ExportOptions, with_engine_suffix

    chosen = {name: others.pop(name) for name in ("engine", "root_motion", "fps", "animation_only") if name in others}
    options = ExportOptions(clips=None if clips is None else tuple(clips), **chosen)
    return others | {"out": with_engine_suffix(out, options), "options": options}
