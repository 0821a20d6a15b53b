"""The Body tab: reach, wave, mirror, ground, gaits, follow-through and anatomy."""

from creature_teacher.motion.layers.layer import Layer
from creature_teacher.panel.ui import Ui


def section(ui: Ui) -> None:
    """The whole tab."""


def layer_details(ui: Ui, layer: Layer) -> None:
    """More widgets for the open layer in the Layers tab, under its strength and phase."""
