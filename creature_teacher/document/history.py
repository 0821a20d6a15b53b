"""Undo and redo. Documents share what they have in common, so a step costs only what it changed."""

from dataclasses import dataclass, replace

from creature_teacher.document.document import Document

MOST_STEPS = 500


@dataclass(frozen=True, eq=False)
class UndoStep:
    label: str
    document: Document


@dataclass(frozen=True, eq=False)
class History:
    present: Document
    past: tuple[UndoStep, ...] = ()  # each with the document as it was before that step
    future: tuple[UndoStep, ...] = ()  # the next to redo is last
    drag: int | None = None  # edits that carry the same number are one step
    revision: int = 0  # counts every edit, undo and redo

    def after(self, document: Document, label: str, drag: int | None = None) -> "History":
        if drag is not None and drag == self.drag:
            return replace(self, present=document, revision=self.revision + 1)
        return History(
            document, (*self.past[1 - MOST_STEPS :], UndoStep(label, self.present)), (), drag, self.revision + 1
        )

    def undone(self) -> "History":
        step = self.past[-1]
        future = (*self.future, UndoStep(step.label, self.present))
        return History(step.document, self.past[:-1], future, None, self.revision + 1)

    def redone(self) -> "History":
        step = self.future[-1]
        past = (*self.past, UndoStep(step.label, self.present))
        return History(step.document, past, self.future[:-1], None, self.revision + 1)
