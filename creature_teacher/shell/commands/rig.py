"""`rig`: fits a skeleton and skin weights to a mesh, or makes new weights for the skeleton that it has."""

from pathlib import Path

import numpy as np

from creature_teacher.document.document import Document
from creature_teacher.errors import InputError
from creature_teacher.formats.export import ExportOptions, require_source_spared
from creature_teacher.formats.gltf.writing.skeleton import current_glb
from creature_teacher.formats.models.reading import read_model, rig_from_glb
from creature_teacher.formats.opening import is_project
from creature_teacher.maths.arrays import UP, Floats
from creature_teacher.rigging.bareness import lost_by_fitting
from creature_teacher.rigging.binding import with_fitted_skeleton
from creature_teacher.rigging.findings import findings
from creature_teacher.rigging.reweighting import with_new_weights
from creature_teacher.shell.results import write_result
from creature_teacher.shell.terminal import tell, warn


def run(
    mesh: str,
    out: Path,
    keep_skeleton: bool,
    up: str | None,
    forward: str | None,
    options: ExportOptions,
    overwrite: bool,
) -> int:
    """Prints the file that was written, and tells what was found."""
    if keep_skeleton and (up or forward):
        raise InputError("--up and --forward are for fitting a skeleton, so they do not go with --keep-skeleton")
    if up and forward and up[-1] == forward[-1]:
        raise InputError("--up and --forward must be different axes")
    if is_project(mesh):
        raise InputError("it is a project, which has its skeleton; open it, and edit that in the Parts tab", mesh)
    if not overwrite:
        require_source_spared(out, mesh)
    model = read_model(mesh)
    warn(*model.warnings, *(() if keep_skeleton else lost_by_fitting(model)))
    try:
        model = with_new_weights(model) if keep_skeleton else with_fitted_skeleton(model, *_axes(up, forward))
    except InputError as error:
        raise error.about(mesh) from None
    document = Document.for_rig(rig_from_glb(current_glb(model), mesh))
    write_result(document, out, options)
    tell(f"{len(model.skeleton.joints)} joints: {findings(document.rig.anatomy)}")
    return 0


def _axes(up: str | None, forward: str | None) -> tuple[Floats | None, Floats | None]:
    upward, ahead = (None if name is None else _axis(name) for name in (up, forward))
    if upward is None and ahead is not None:
        upward = _axis("z") if ahead[1] else UP
    return upward, ahead


def _axis(name: str) -> Floats:
    return np.eye(3)["xyz".index(name[-1])] * (-1 if name[0] == "-" else 1) + 0.0
