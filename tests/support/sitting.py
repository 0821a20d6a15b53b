"""A studio's files, autosave and worker, driven as the frame loop drives them, with no window."""

import time
from dataclasses import replace

from creature_teacher.controls.frame import Frame
from creature_teacher.formats.opening import open_file
from creature_teacher.formats.settings import Folders
from creature_teacher.shell.documents.dialogue import Dialogue
from creature_teacher.shell.documents.file_actions import FileActions
from creature_teacher.shell.documents.preferences import Preferences


class Sitting:
    def __init__(self, source="pendulum", record=None):
        self.dialogue = Dialogue()
        self.preferences = Preferences(Folders.of_user(), self.dialogue.complain)
        self.files = FileActions(str(source), open_file(source), self.preferences, self.dialogue, record)

    @property
    def clip_names(self):
        return [clip.name for clip in self.files.workspace.state.document.clips]

    def edit(self, name):
        return self.act("new_clip", name=name)

    @property
    def state(self):
        return self.files.workspace.state

    def act(self, do, **fields):
        self.files.workspace.step(replace(self._frame(), actions=({"do": do, **fields},)))
        return self

    def settle(self):
        return self.until(lambda: not self.files.busy)

    def _frame(self):
        return Frame(self.state.last_frame.t_s if self.state.last_frame else 0.0)

    def until(self, holds):
        deadline_s = time.monotonic() + 60
        while not holds():
            assert time.monotonic() < deadline_s
            self.files.follow(time.monotonic())
            self.files.workspace.step(self._frame())
            time.sleep(0.005)
        return self
