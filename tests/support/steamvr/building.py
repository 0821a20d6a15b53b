"""Compiles the stand-in runtime, with a header made from the installed `openvr` package and the World below."""

import ctypes
import platform
import re
import shutil
import subprocess
import sys
from ctypes import CFUNCTYPE, Structure, c_char, c_char_p, c_float, c_int, c_uint32, c_void_p
from pathlib import Path

import openvr

SOURCE = Path(__file__).with_name("runtime.c")
COMPILER = shutil.which("cc") or shutil.which("gcc") or shutil.which("clang")
CAN_BUILD = bool(COMPILER) and sys.platform == "linux" and platform.machine() == "x86_64"
Loader = CFUNCTYPE(c_int, c_char_p)

_INTERFACES = ("IVRSystem", "IVRApplications", "IVRCompositor", "IVRInput")
_SCALARS = {"c": "char", "B": "uint8_t", "?": "uint8_t", "i": "int", "I": "uint32_t", "L": "uint64_t", "f": "float"}


class BoundAction(Structure):
    _fields_ = (("name", c_char * 64), ("type", c_char * 16), ("inputs", c_int * 2))  # -1 where it is unbound


class PhysicalHand(Structure):
    _fields_ = (
        ("pose", openvr.TrackedDevicePose_t),
        ("inputs", c_float * 2 * 32),
        ("controller_type", c_char * 32),
        ("tracking_level", c_int),
        ("skeleton_is_inactive", c_int),
        ("bones_m", c_float * 3 * 31),  # in model space
        ("vibrations", c_int),
        ("vibration_s", c_float),
    )


class World(Structure):
    _fields_ = (
        # What a test sets.
        ("present", c_int),
        ("dashboard", c_int),
        *((f"{call}_error", c_int) for call in ("init", "application", "input", "wait", "submit")),
        ("missing_interface", c_char * 32),
        ("ipc_errors", c_int),  # how many times the action manifest is refused while SteamVR starts
        ("eye_size_px", c_int * 2),
        ("tangents", c_float * 4 * 2),
        ("head_from_eye", openvr.HmdMatrix34_t * 2),
        ("hidden_triangles", c_uint32),
        ("hidden_area", c_float * 2 * 96 * 2),
        ("head", openvr.TrackedDevicePose_t),
        ("hands", PhysicalHand * 2),
        ("event_count", c_int),
        ("events", c_uint32 * 32),
        ("pixels", c_void_p * 2),  # where to copy each submitted eye, if anywhere
        # The manifests, which Python reads when the runtime is given their paths.
        ("load_application", Loader),
        ("load_actions", Loader),
        ("application_key", c_char * 128),
        ("action_set", c_char * 64),
        ("action_count", c_int),
        ("actions", BoundAction * 32),
        # What the runtime saw.
        *(
            (seen, c_int)
            for seen in ("connected", "identified", "frames", "submits", "skeleton_calls", "quit_acknowledged")
        ),
        ("complaints", c_char * 4096),
    )


def build(folder):
    """Lays the folder out as a SteamVR installation, and returns the library's path."""
    library = folder / "bin" / "linux64" / "vrclient.so"
    library.parent.mkdir(parents=True)
    (folder / "generated.h").write_text(_header(SOURCE.read_text()))
    command = [COMPILER, "-shared", "-fPIC", "-Wall", "-Werror", f"-I{folder}", SOURCE, "-o", library, "-ldl"]
    subprocess.run(command, check=True)
    return library


def _header(source):
    lines, declared = ["#include <stdint.h>"], set()
    words = sorted(set(re.findall(r"\b\w+_\w+\b", source)))
    for word in words:
        value = getattr(openvr, word, None)
        if isinstance(value, int):
            lines.append(f"#define {word} {value}")
        elif word == "VREvent_t":  # only its first field is written
            lines.append(f"typedef struct {{ char bytes[{ctypes.sizeof(value)}]; }} {word};")
        elif isinstance(value, type) and issubclass(value, Structure):
            _declare(value, lines, declared)
    _declare(World, lines, declared)
    tables = []
    for interface in _INTERFACES:
        slots = enumerate(name for name, _ in getattr(openvr, f"{interface}_FnTable")._fields_)
        filled = ", ".join(
            f"[{at}] = {name}" for at, name in slots if re.search(rf"^static .*\b{name}\(", source, re.M)
        )
        tables.append(f'{{"{getattr(openvr, f"{interface}_Version")}", {{{filled}}}}}')
    return "\n".join([*lines, f"#define INTERFACES {', '.join(tables)}", ""])


def _declare(structure, lines, declared):
    name = structure.__name__
    if name not in declared:
        declared.add(name)
        fields = " ".join(_field(field, kind, lines, declared) for field, kind in structure._fields_)
        lines.append(f"typedef struct {{ {fields} }} {name};")
        lines.append(f'_Static_assert(sizeof({name}) == {ctypes.sizeof(structure)}, "{name}");')


def _field(name, kind, lines, declared):
    while issubclass(kind, ctypes.Array):
        name, kind = f"{name}[{kind._length_}]", kind._type_
    if kind is Loader:
        return f"int (*{name})(const char *);"
    if issubclass(kind, Structure):
        _declare(kind, lines, declared)
        return f"{kind.__name__} {name};"
    return f"{_SCALARS.get(kind._type_, 'void *')} {name};"
