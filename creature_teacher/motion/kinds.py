"""Every kind of layer, by the name it is stored under."""

import importlib
import pkgutil
from functools import cache

from creature_teacher.motion import layers
from creature_teacher.motion.clips.clip import Layer
from creature_teacher.motion.gaits.gait import Gait


@cache
def layer_kinds() -> dict[str, type[Layer]]:
    for module in pkgutil.iter_modules(layers.__path__):
        importlib.import_module(f"{layers.__name__}.{module.name}")
    classes: list[type[Layer]] = [Layer, Gait]
    for known in classes:
        classes.extend(known.__subclasses__())
    return {known.kind: known for known in classes if "kind" in vars(known)}
