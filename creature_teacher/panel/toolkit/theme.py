"""Colours and sizes. Sizes are in points: pixels at scale 1."""

from dataclasses import dataclass

from imgui_bundle import ImVec2, imgui


def colour(rgb: int, alpha: float = 1.0) -> int:
    """0xRRGGBB as ImGui packs it."""
    return round(alpha * 255) << 24 | (rgb & 0xFF) << 16 | rgb & 0xFF00 | rgb >> 16


def faded(packed: int, alpha: float) -> int:
    return packed & 0xFFFFFF | round(alpha * (packed >> 24)) << 24


CLEAR = 0
WELL = colour(0x14161B)
PANE = colour(0x1C1F26)
GLASS = colour(0x1C1F26, 0.92)
CARD = colour(0x252932)
RAISED = colour(0x313642)
HOVER = colour(0x3D4352)
LINE = colour(0x323743)
TEXT = colour(0xE7EAF0)
DIM = colour(0x9BA3B2)
FAINT = colour(0x626A79)
WHITE = colour(0xFFFFFF)
ACCENT = colour(0x5AA5FF)
ACCENT_FILL = colour(0x2C6FD1)
ACCENT_HOVER = colour(0x3C81E6)
CHOSEN = colour(0x273F63)
CHOSEN_HOVER = colour(0x2F4C78)
GREEN = colour(0x58D38C)
ORANGE = colour(0xFFAE4D)
OUTLINE = colour(0x8FC2FF)
CORRECTION = colour(0xE0923A)
MARKER = colour(0xFF8FC4)
RED = colour(0xFF7B72)
VEIL = colour(0x08090C, 0.6)

ROUNDING = 5.0
GAP = 6.0
PADDING = 12.0


@dataclass(frozen=True)
class Sizes:
    font: float
    small_font: float
    title_font: float
    row: float  # the height of a button
    scrollbar: float


DESKTOP = Sizes(font=16, small_font=14, title_font=20, row=28, scrollbar=10)
HEADSET = Sizes(font=18, small_font=16, title_font=22, row=36, scrollbar=26)


def apply(sizes: Sizes) -> None:
    style = imgui.get_style()
    style.font_size_base = sizes.font
    style.window_padding = ImVec2(PADDING, PADDING)
    style.item_spacing = ImVec2(GAP, GAP)
    style.frame_padding = ImVec2(8, (sizes.row - sizes.font) / 2)
    style.window_min_size = ImVec2(1, 1)
    style.window_border_size = style.child_border_size = style.window_rounding = 0
    style.frame_rounding = style.child_rounding = ROUNDING
    style.popup_rounding = 8
    style.scrollbar_size = sizes.scrollbar
    style.grab_min_size = sizes.row
    names = imgui.Col_
    for name, packed in {
        names.text: TEXT,
        names.text_disabled: FAINT,
        names.window_bg: PANE,
        names.popup_bg: CARD,
        names.border: HOVER,
        names.separator: LINE,
        names.frame_bg: WELL,
        names.text_selected_bg: ACCENT_FILL,
        names.input_text_cursor: TEXT,
        names.scrollbar_bg: CLEAR,
        names.scrollbar_grab: HOVER,
        names.scrollbar_grab_hovered: FAINT,
        names.scrollbar_grab_active: DIM,
        names.nav_cursor: CLEAR,
        names.modal_window_dim_bg: CLEAR,
    }.items():
        style.set_color_(name, imgui.color_convert_u32_to_float4(packed))
