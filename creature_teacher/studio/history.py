"""Undo and redo. Projects share what they have in common, so a step costs only what it changed."""

from dataclasses import dataclass, replace

from creature_teacher.motion.clips import Project

MOST_STEPS = 500


@dataclass(frozen=True, eq=False)
class Step:
    label: str
    project: Project


@dataclass(frozen=True, eq=False)
class History:
    present: Project
    past: tuple[Step, ...] = ()  # each with the project as it was before that step
    future: tuple[Step, ...] = ()  # the next to redo is last
    drag: int | None = None  # edits that carry the same number are one step
    revision: int = 0  # counts every edit, undo and redo

    def after(self, project: Project, label: str, drag: int | None = None) -> "History":
        if drag is not None and drag == self.drag:
            return replace(self, present=project, revision=self.revision + 1)
        return History(project, (*self.past[1 - MOST_STEPS :], Step(label, self.present)), (), drag, self.revision + 1)

    def undone(self) -> "History":
        step = self.past[-1]
        future = (*self.future, Step(step.label, self.present))
        return History(step.project, self.past[:-1], future, None, self.revision + 1)

    def redone(self) -> "History":
        step = self.future[-1]
        past = (*self.past, Step(step.label, self.present))
        return History(step.project, past, self.future[:-1], None, self.revision + 1)
