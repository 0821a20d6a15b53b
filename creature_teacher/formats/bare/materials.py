"""An OBJ file's materials, and a PLY file's texture, as glTF ones."""

import re

import numpy as np

from creature_teacher.errors import InputError
from creature_teacher.formats.files import images
from creature_teacher.formats.files.flaws import Flaws
from creature_teacher.formats.files.json_text import Json
from creature_teacher.formats.files.side_files import SideFiles
from creature_teacher.formats.files.text import decode_text
from creature_teacher.formats.gltf.container import Appender
from creature_teacher.formats.gltf.materials import MISSING_TEXTURE

_CLAY = (0.6, 0.56, 0.5)
_ROUGHNESS = 0.8
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_MAP_OPTIONS = re.compile(rf"^(?:-\w+(?:\s+(?:{_NUMBER}|on|off|[rgbmlz])(?=\s))+\s+)*")


class BareMaterials:
    def __init__(self, out: Appender, side_files: SideFiles, flaws: Flaws) -> None:
        self._out, self._side_files, self._flaws = out, side_files, flaws
        self._statements: dict[str | None, dict[str, str]] = {}
        self._textures: dict[str, tuple[int, bytes] | None] = {}

    def read_libraries(self, lines: list[str]) -> None:
        """Each line names one MTL file, whose name may hold spaces, or several."""
        for line in dict.fromkeys(lines):
            for name in re.split(r"(?<=\.mtl)\s+", line, flags=re.IGNORECASE):
                try:
                    data = self._side_files.buffer(name.strip('"'), re.split(r"[/\\]", name)[-1])
                except InputError:
                    self._flaws.note("its materials are not in its folder, so it is shown plain", name)
                    continue
                statements: dict[str, str] = {}
                for key, value in re.findall(r"^[ \t]*(\w+)[ \t]+(.*\S)", decode_text(data), re.MULTILINE):
                    if key == "newmtl":
                        statements = self._statements.setdefault(" ".join(value.split()), {})
                    statements[key.lower()] = value

    def name_texture(self, file_name: str) -> str:
        """The name of a material that shows that image."""
        self._statements["Texture"] = {"map_kd": file_name}
        return "Texture"

    def index(self, name: str | None, has_uvs: bool, has_colours: bool) -> int:
        given = self._statements.get(name, {})
        base, glow, bumps = (self._texture(given.get(key)) if has_uvs else None for key in ("map_kd", "map_ke", "norm"))
        opacity = _numbers(given, "d", (1 - _numbers(given, "tr", (0.0,))[0],))[0]
        # Exporters disagree on which end is clear, and nobody means a wholly invisible material.
        opacity = opacity if opacity > 0.01 else 1.0
        colour = [1.0] * 3 if base or has_colours else _numbers(given, "kd", _CLAY)
        layer: Json = {
            "baseColorFactor": [*colour, opacity],
            "metallicFactor": _numbers(given, "pm", (0.0,))[0],
            "roughnessFactor": _numbers(given, "pr", (_ROUGHNESS,))[0],
        }
        material: Json = {"name": name if given else "Default", "pbrMetallicRoughness": layer, "doubleSided": True}
        material["emissiveFactor"] = [1.0] * 3 if glow else _numbers(given, "ke", (0.0, 0.0, 0.0))
        if base:
            layer["baseColorTexture"] = {"index": base[0]}
        if opacity < 1 or (base and "map_d" in given and images.has_transparency(base[1])):
            material["alphaMode"] = "BLEND" if opacity < 1 else "MASK"
        maps = {"emissiveTexture": glow, "normalTexture": bumps}
        return self._out.add("materials", material | {key: {"index": use[0]} for key, use in maps.items() if use})

    def _texture(self, statement: str | None) -> tuple[int, bytes] | None:
        if statement is None:
            return None
        name = _MAP_OPTIONS.sub("", statement).strip('"')
        if name not in self._textures:
            data = self._side_files.image(name)
            self._textures[name] = None
            if encoded := images.as_png_or_jpeg(data) if data else None:
                image = {"bufferView": self._out.add_view(encoded), "mimeType": images.media_type(encoded)}
                self._textures[name] = self._out.add("textures", {"source": self._out.add("images", image)}), encoded
            else:
                self._flaws.note(MISSING_TEXTURE, name)
        return self._textures[name]


def _numbers(statements: dict[str, str], key: str, default: tuple[float, ...]) -> list[float]:
    """As many as the default has, from 0 to 1. One number stands for three."""
    found = [float(number) for number in re.findall(_NUMBER, statements.get(key, ""))]
    return np.clip(np.resize(found or default, len(default)), 0, 1).tolist()
