"""The frame loop: sense, step, carry out requests, draw."""

import gc
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from creature_teacher.controls.frame import Action
from creature_teacher.devices.desktop.window import Window
from creature_teacher.errors import InputError
from creature_teacher.formats.export import ExportOptions
from creature_teacher.formats.files.bundled import BUILT_IN_CREATURES
from creature_teacher.formats.sprites.options import SHEET_SUFFIX, SpriteOptions
from creature_teacher.formats.takes.engines import ENGINES
from creature_teacher.panel.panel import Panel
from creature_teacher.render.renderer import Renderer
from creature_teacher.shell.documents.dialogue import Dialogue
from creature_teacher.shell.documents.dropping import offer_dropped
from creature_teacher.shell.documents.file_actions import FileActions
from creature_teacher.shell.documents.preferences import Preferences
from creature_teacher.shell.documents.workspace import Workspace
from creature_teacher.shell.stations.desktop import DesktopStation
from creature_teacher.shell.stations.station import Station, StationLost
from creature_teacher.studio.actions.table import Request
from creature_teacher.studio.actions.tools import flipped
from creature_teacher.studio.view.shell_status import ShellStatus

TITLE = "Creature Teacher"
START_LESSON: Action = {"do": "lesson_steps", "on": True}
CANCEL: Action = {"do": "cancel"}
# How far into a frame a step of planning or baking may begin. On the desktop it is a share of a slow frame.
_HEADSET_SPARE_S, _DESKTOP_SPARE_S, _DESKTOP_SPARE_SHARE = 0.0022, (0.01, 0.1), 0.3
_LEAST_SPARE_S = 0.0002  # Some steps take no time, and need no frame to themselves.
_MOST_FRAMES_WITHOUT_WORK = 2  # After an edit the panel is built twice running.
_FRAMES_TIMED = 120
_SETTLED_FRAMES = 30


class FrameLoop:
    def __init__(
        self,
        window: Window,
        station: Station,
        enter_headset: Callable[[Window], Station],
        files: FileActions,
        preferences: Preferences,
        dialogue: Dialogue,
    ) -> None:
        self.window, self.station, self._enter_headset = window, station, enter_headset
        self.files, self.preferences, self.dialogue = files, preferences, dialogue
        self.renderer, self.panel = Renderer(window.ctx), Panel(window.ctx)
        self.work_ms: deque[float] = deque(maxlen=_FRAMES_TIMED)  # waiting for the display left out
        self.quitting = False
        self._shows_help = self._shows_frame_time = False
        started_s = time.perf_counter()
        self.clock: Callable[[], float] = lambda: time.perf_counter() - started_s  # what frames are stamped with
        self._now_s = 0.0
        self._frames_without_work = 0
        self._frames_shown = 0  # of the open creature
        self._workspace: Workspace | None = None

    def run(self) -> None:
        while not self.quitting:
            self.frame()

    def close(self) -> None:
        """Unless the person chose to quit, unsaved work stays in its autosave."""
        self.files.close(given_up=self.quitting)
        self.preferences.close()
        self.station.close()
        self.panel.release()
        self.renderer.release()

    def frame(self) -> None:
        try:
            self.station.wait()
            began_s, before_s, self._now_s = time.perf_counter(), self._now_s, self.clock()
            elapsed_s = self._now_s - before_s
            self._take_input(elapsed_s)
            self._work_until(began_s + self._spare_s(elapsed_s))
            self._draw(elapsed_s)
            self.work_ms.append((time.perf_counter() - began_s) * 1000)
            self.station.present()
        except StationLost as lost:
            self._move_to(DesktopStation(self.window))
            self.dialogue.complain(InputError(f"{lost} Your work is still open here."))
        self._carry_out_requests()
        self.files.follow(self._now_s)

    def _take_input(self, elapsed_s: float) -> None:
        workspace, files = self.files.workspace, self.files
        if workspace is not self._workspace:
            self._workspace, self._frames_shown = workspace, 0
        self._frames_shown += 1
        if self._frames_shown == _SETTLED_FRAMES:
            gc.collect()  # A closed creature's caches refer to each other, so only the collector frees it.
            files.warm_up()
        sensed = self.station.sense(workspace, self.panel, self.preferences.settings, self._now_s)
        shell = self.station.described(self._status(), workspace.state)
        actions = self.panel.draw(
            workspace.state, shell, sensed.panel_events, sensed.panel_size_px, sensed.panel_scale, elapsed_s
        )
        first, files.first_actions = files.first_actions, []
        given = (*first, *sensed.frame.actions, *actions)
        if CANCEL in given and files.worker.busy and workspace.state.gesture is None:
            given = tuple({"do": "stop_work"} if action == CANCEL else action for action in given)
        workspace.step(replace(sensed.frame, actions=given))
        if workspace.state.dominant != self.preferences.settings.dominant:
            self.preferences.change(dominant=workspace.state.dominant)

    def _spare_s(self, elapsed_s: float) -> float:
        least_s, most_s = _DESKTOP_SPARE_S
        return _HEADSET_SPARE_S if self.station.in_room else min(max(_DESKTOP_SPARE_SHARE * elapsed_s, least_s), most_s)

    def _work_until(self, until_s: float) -> None:
        """A frame that is late already does none, but not many running, or a slow machine would not show an edit."""
        workspace, now_s = self.files.workspace, time.perf_counter()
        if now_s > until_s and self._frames_without_work < _MOST_FRAMES_WITHOUT_WORK:
            self._frames_without_work += 1
            return
        self._frames_without_work, until_s = 0, max(until_s, now_s + _LEAST_SPARE_S)
        while workspace.work() and time.perf_counter() < until_s:
            pass

    def _draw(self, elapsed_s: float) -> None:
        workspace = self.files.workspace
        self.station.show(
            workspace.presenter.scene(workspace.state, elapsed_s, self.station.in_room), self.renderer, self.panel
        )
        self.window.set_title(f"{workspace.title}{'*' if workspace.unsaved else ''} - {TITLE}")

    def _status(self) -> ShellStatus:
        workspace, settings = self.files.workspace, self.preferences.settings
        return ShellStatus(
            title=workspace.title,
            unsaved=workspace.unsaved,
            built_in=BUILT_IN_CREATURES,
            recent=settings.recent,
            busy=self.files.busy,
            notice=self.dialogue.notice,
            question=self.dialogue.question,
            show_help=self._shows_help,
            frame_ms=tuple(self.work_ms) if self._shows_frame_time else None,
            in_headset=self.station.in_room,
            latch=settings.latch,
            cursor_offset_m=settings.cursor_offset_m,
        )

    def _carry_out_requests(self) -> None:
        workspace = self.files.workspace
        requests, workspace.requests = workspace.requests, []
        if dropped := self.window.take_dropped_file():
            offer_dropped(dropped, self.files, self.dialogue)
        if self.window.take_close_request():
            requests.append(Request("quit", {}))
        for request in requests:
            try:
                if not (isinstance(request, Request) and (self._file(request) or self._switch(request))):
                    self.station.carry_out(request, workspace.state)
            except InputError as error:
                self.dialogue.complain(error)

    def _file(self, request: Request) -> bool:
        files, fields = self.files, request.fields
        path = Path(fields["path"]) if fields.get("path") else None
        must_ask = path is None and not self.station.in_room
        match request.do:
            case "open" if path is not None:
                files.open(fields["path"])
            case "open":
                self.panel.ask_for("open")
            case "choose_source":
                self.panel.ask_for("borrow")
            case "save" if not must_ask or files.workspace.origin.project_path:
                files.save(path)
            case "save" | "save_as":
                self.panel.ask_for("save")
            case "export" | "export_sprites" if must_ask:
                self.panel.ask_for("export")
            case "export":
                options = {name: fields[name] for name in ("root_motion", "fps", "clips", "animation_only", "engine")}
                suffix = ENGINES[fields["engine"]].suffixes[0] if fields["engine"] else f".{fields['format']}"
                files.export(path, suffix, ExportOptions(**options))
            case "export_sprites":
                files.export(path, SHEET_SUFFIX, SpriteOptions(**{k: v for k, v in fields.items() if k != "path"}))
            case "lesson":
                files.open("pendulum", (START_LESSON,))
            case "knock_over":
                files.first_actions.append({"do": request.do})
            case "quit":
                files.when_work_is_safe(lambda: setattr(self, "quitting", True))
            case "send":
                files.first_actions.append(fields["action"])
            case "stop_work":
                files.stop_work()
            case "answer":
                self.dialogue.answer(fields["choice"])
            case _:
                return False
        return True

    def _switch(self, request: Request) -> bool:
        on = request.fields.get("on")
        match request.do:
            case "help":
                self._shows_help = flipped(self._shows_help, on)
            case "frame_time":
                self._shows_frame_time = flipped(self._shows_frame_time, on)
            case "latch":
                self.preferences.change(latch=flipped(self.preferences.settings.latch, on))
            case "cursor_offset":
                self.preferences.change(cursor_offset_m=request.fields["metres"])
            case "headset" if flipped(self.station.in_room, on) != self.station.in_room:
                self._move_to(DesktopStation(self.window) if self.station.in_room else self._enter_headset(self.window))
            case _:
                return False
        return True

    def _move_to(self, station: Station) -> None:
        self.station.close()
        self.station = station
        self.window.wait_for_display(not station.in_room)
        if self.files.workspace.state.gesture is not None:
            self.files.first_actions.append(CANCEL)
