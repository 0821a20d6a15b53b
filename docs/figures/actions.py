"""Writes docs/actions.md from the table of actions."""

import inspect
from pathlib import Path

from creature_teacher.studio.actions.fields import described
from creature_teacher.studio.actions.table import Entry, action_table

PAGE = Path(__file__).parents[1] / "actions.md"
INTRODUCTION = """# Actions and shortcuts

Every button and shortcut sends an action, and [recordings](recordings.md) and the [Python API](python.md) take the
same ones: `{"do": "strength", "value": 0.5}`. `docs/figures/actions.py` writes this page from the program's own table.

- Fields in **bold** are required. A switch given no `on` flips; `hide`, `lock` and the two `mark_` actions switch on.
- A part is its node, as `info` lists it. A `layer` or `clip` is its id; without one, the action takes the newest layer
  or the current clip.
- Any action may carry `drag`, a whole number. Edits in a row with the same number undo as one step.
- Actions marked † are for the window: replay ignores them.
"""


def row(entry: Entry) -> str:
    fields = (
        f"{'**`{}`**' if default is inspect.Parameter.empty else '`{}`'}".format(name) + f" ({described(kind)})"
        for name, (kind, default) in entry.fields.items()
    )
    keys = " ".join(f"<kbd>{key}</kbd>" for key in entry.keys)
    return f"| `{entry.name}`{' †' * entry.is_request} | {keys} | {entry.help} | {', '.join(fields)} |"


def page() -> str:
    groups: dict[str, list[str]] = {}
    for entry in action_table().values():
        groups.setdefault(entry.group, []).append(row(entry))
    heading = ["| Action | Keys | Does | Fields |", "|---|---|---|---|"]
    return "\n".join(
        [INTRODUCTION, *("\n".join([f"## {name}", "", *heading, *rows, ""]) for name, rows in groups.items())]
    )


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
