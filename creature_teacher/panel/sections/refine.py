"""The Refine tab: specialist tools."""

from creature_teacher.motion.layers.layer import Layer
from creature_teacher.panel.ui import Box, Ui


def section(ui: Ui, layer: Layer | None) -> None:
    """The whole tab. `layer` is the one that is open in the Layers tab."""


def layer_details(ui: Ui, layer: Layer) -> None:
    """More widgets for the open layer in the Layers tab, under its strength and phase."""


def timeline_marks(ui: Ui, layer: Layer | None, lane: Box) -> None:
    """Marks on the lower half of the timeline, which spans the clip. A widget placed here wins over scrubbing."""
