"""Roboto and icons, joined by the system's own fonts when a name needs another script."""

import os
import sys
import unicodedata
from functools import cache
from pathlib import Path

import imgui_bundle
from imgui_bundle import imgui

_SHIPPED = Path(imgui_bundle.__file__).parent / "assets" / "fonts"
_NOMINAL_SIZE = 16.0
_CJK = (
    "msyh yugothm msgothic msjh simsun pingfang hiraginosansgb stheitilight "
    "notosanscjk-regular notosanscjksc-regular wqy-microhei droidsansfallbackfull"
)
_EMOJI = "seguiemj notoemoji-regular symbola symbola_hint"
# Names without spaces or suffix, Windows's and then a Mac's first, by the first word of a character's Unicode name.
_BY_SCRIPT = {
    **dict.fromkeys(("CJK", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "IDEOGRAPHIC", "FULLWIDTH"), _CJK),
    **dict.fromkeys(("HALFWIDTH", "BOPOMOFO"), _CJK),
    "HANGUL": "malgun applesdgothicneo notosanscjk-regular nanumgothic",
    **dict.fromkeys(("THAI", "LAO", "KHMER"), "leelawui tahoma thonburi loma garuda"),
    **dict.fromkeys(("DEVANAGARI", "BENGALI", "TAMIL", "TELUGU", "GUJARATI", "KANNADA", "MALAYALAM"), "nirmala"),
    **dict.fromkeys(("GURMUKHI", "SINHALA", "ORIYA"), "nirmala"),
    "ETHIOPIC": "ebrima",
    "MYANMAR": "mmrtext",
}
_GENERAL = f"segoeui dejavusans {_EMOJI} seguisym notosanssymbols2-regular freeserif arialunicode applesymbols unifont"


class Fonts:
    def __init__(self) -> None:
        atlas = imgui.get_io().fonts
        # Making room in a full atlas stalls a frame, and leaves ImGui drawing some letters at the wrong size.
        atlas.tex_min_width, atlas.tex_min_height = 1024, 2048
        atlas.tex_desired_format = imgui.ImTextureFormat.alpha8  # No glyph has colours of its own.
        self.bold = atlas.add_font_from_file_ttf(str(_SHIPPED / "Roboto" / "Roboto-Bold.ttf"), _NOMINAL_SIZE)
        # Merged fonts join the one added last, so only this one shows icons and other scripts.
        self.regular = atlas.add_font_from_file_ttf(str(_SHIPPED / "Roboto" / "Roboto-Regular.ttf"), _NOMINAL_SIZE)
        imgui.get_io().font_default = self.regular
        self._merged: set[Path] = set()
        self._merge(_SHIPPED / "Font_Awesome_6_Free-Solid-900.otf", 0.85)
        self._seen: set[str] = set()
        self._wanted: set[str] = set()

    def need(self, text: str) -> None:
        if not text.isascii() and not self._seen.issuperset(text):
            self._wanted.update(text)
            self._seen.update(text)

    @property
    def waiting(self) -> bool:
        return bool(self._wanted)

    def load_needed(self) -> None:
        """Call this between ImGui's frames."""
        wanted, self._wanted = self._wanted, set()
        for character in sorted(wanted):
            if self.has(character):
                continue
            script = unicodedata.name(character, "?").split()[0]
            names = f"{_BY_SCRIPT.get(script, '')} notosans{script.lower()}-regular {_GENERAL}".split()
            for path in filter(None, map(_system_fonts().get, names)):
                if path not in self._merged and not self.has(character):
                    self._merge(path, 1.2 if "cjk" in path.stem.lower() else 1.0)

    def has(self, character: str) -> bool:
        return self.regular.is_glyph_in_font(ord(character))

    def _merge(self, path: Path, relative_size: float) -> None:
        self._merged.add(path)
        config = imgui.ImFontConfig()
        config.merge_mode = True
        config.flags = imgui.ImFontFlags_.no_load_error
        imgui.get_io().fonts.add_font_from_file_ttf(str(path), _NOMINAL_SIZE * relative_size, config)


@cache
def _system_fonts() -> dict[str, Path]:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111  Path.home() raises where there is no home.
    folders = [Path("/usr/share/fonts"), Path("/usr/local/share/fonts"), home / ".local/share/fonts", home / ".fonts"]
    if "WINDIR" in os.environ:
        folders = [Path(os.environ["WINDIR"]) / "Fonts", home / "AppData/Local/Microsoft/Windows/Fonts"]
    elif sys.platform == "darwin":
        folders = [Path("/System/Library/Fonts"), Path("/Library/Fonts"), home / "Library/Fonts"]
    found = (Path(parent, name) for folder in folders for parent, _, names in os.walk(folder) for name in names)
    return {
        path.stem.lower().replace(" ", ""): path for path in found if path.suffix.lower() in (".ttf", ".ttc", ".otf")
    }
