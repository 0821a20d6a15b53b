"""`animate`: gives a creature the move set that suits its body, and writes the result."""

from dataclasses import replace
from pathlib import Path

from creature_teacher.document.move_set import brought_to_life, restyled
from creature_teacher.errors import InputError
from creature_teacher.formats.export import ExportOptions, require_source_spared
from creature_teacher.formats.opening import open_file
from creature_teacher.motion.moves.physique import Physique
from creature_teacher.motion.moves.style import Weapon
from creature_teacher.motion.moves.suitability import weapons_of
from creature_teacher.shell.results import write_result
from creature_teacher.shell.terminal import tell, warn


def run(
    rig: str, out: Path, options: ExportOptions, overwrite: bool, attack: Weapon | None, **sliders: float | None
) -> int:
    """Prints the files that were written. A project keeps its style, but for what is asked for here."""
    document = open_file(rig)
    if not overwrite:
        require_source_spared(out, rig, document.rig)
    warn(*document.rig.model.warnings)
    weapons = weapons_of(Physique.at_rest(document.rig))
    if attack is not None and attack not in weapons:
        raise InputError(f"it cannot attack with a {attack}; it has {', '.join(weapons)}", rig)
    asked = {name: value for name, value in {**sliders, "weapon": attack}.items() if value is not None}
    if asked:
        document = restyled(document, replace(document.move_set.style, **asked))  # type: ignore[arg-type]
    outcome = brought_to_life(document)
    tell(" ".join((f"Made {', '.join(outcome.added) or 'no new move'}.", *outcome.notes)))
    return write_result(outcome.document, out, options)
