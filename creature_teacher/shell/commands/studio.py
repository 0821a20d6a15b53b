"""Opens the studio. Started bare on a machine with no display, it shows what it can do instead."""

from pathlib import Path

from creature_teacher.devices.desktop.window import NoDisplayError
from creature_teacher.formats.export import export_document
from creature_teacher.formats.files.bundled import bundled
from creature_teacher.shell.launching import launched
from creature_teacher.shell.terminal import tell, warn

_DEMO_FOLDER = Path("out")


def run(file: str | None, headset: bool | None, record: Path | None, size_px: tuple[int, int] | None) -> int:
    try:
        with launched(file, headset, record, size_px) as loop:
            loop.run()
    except NoDisplayError as error:
        if file is not None or headset is not None or record is not None:
            raise
        tell(f"The studio cannot open: {error}. Replaying a scripted walkthrough instead.")
        return _demonstrate()
    return 0


def _demonstrate() -> int:
    from creature_teacher.shell.commands.render import run as render
    from creature_teacher.shell.replaying import replayed

    state, _ = replayed(bundled("recordings", "walkthrough.jsonl.gz"), warn)
    model, picture = _DEMO_FOLDER / "walkthrough.glb", _DEMO_FOLDER / "walkthrough.gif"
    export_document(state.document, model)
    print(model)
    render(str(model), picture, None)
    print(picture)
    return 0
