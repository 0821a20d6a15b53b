"""Where each kind of layer puts its own widgets, on its card in the Layers tab."""

from functools import singledispatch

from creature_teacher.motion.clips.clip import Layer
from creature_teacher.panel.toolkit.ui import Ui


@singledispatch
def layer_details(layer: Layer, ui: Ui) -> None:
    """The section that knows a kind registers its widgets here. They go under the layer's strength and timing."""
