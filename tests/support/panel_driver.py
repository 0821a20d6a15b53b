"""Works the real panel with no window, and feeds its actions to the real step."""

from dataclasses import replace
from functools import cache

from PIL import Image

from creature_teacher.controls.frame import Frame
from creature_teacher.controls.pointer import KeyPress, PointerButton, PointerMove, Scroll, Text
from creature_teacher.panel.panel import Panel
from creature_teacher.render.context import headless_context
from creature_teacher.studio.actions.table import Request
from creature_teacher.studio.step import step
from creature_teacher.studio.view.shell_status import ShellStatus

FRAME_S = 1 / 30
HEADSET = {"shell": ShellStatus(in_headset=True), "size_px": (1024, 1280), "scale": 2.0}


@cache
def context():
    return headless_context()


class PanelDriver:
    """`with PanelDriver(state) as driver:`, or `PanelDriver(state, **HEADSET)`."""

    def __init__(self, state, shell=None, size_px=(1280, 720), scale=1.0):
        self.state, self.shell, self.size_px, self.scale = state, shell or ShellStatus(), size_px, scale
        self.actions, self.requests = [], []
        self.ctx = context()
        self.ctx.__enter__()
        self.panel = Panel(self.ctx)
        self.settle()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.panel.release()
        self.ctx.__exit__(None, None, None)

    def frame(self, *events, elapsed_s=FRAME_S):
        actions = self.panel.draw(self.state, self.shell, events, self.size_px, self.scale, elapsed_s)
        self.actions += actions
        self._step(actions, elapsed_s)

    def _step(self, actions, elapsed_s):
        t_s = self.state.last_frame.t_s + elapsed_s if self.state.last_frame else 0.0
        self.state, requests = step(self.state, Frame(t_s, actions=tuple(actions)))
        self.requests += [request for request in requests if isinstance(request, Request)]

    def settle(self):
        for _ in range(3):
            self.frame()

    def do(self, name, /, **fields):
        """An action that does not come from the panel."""
        self._step([{"do": name, **fields}], 0.0)
        self.settle()

    def tell(self, **changes):
        """Changes the desk, as the shell would."""
        self.shell = replace(self.shell, **changes)
        self.settle()

    def find(self, key):
        """Where a widget is, after scrolling the open tab or menu to it if need be."""
        for notches in (100, *[-2] * 40):
            if self.panel.locate(key):
                return self.panel.locate(key)
            over = self.panel.locate("page") or self.panel.locate(self.panel.widgets[-1])
            self.frame(PointerMove(*over), Scroll(0, notches), elapsed_s=1.0)
            self.frame()
        raise AssertionError(f"no widget {key!r} among {self.panel.widgets}")

    def click(self, *keys):
        for key in keys:
            self.frame(PointerMove(*self.find(key)), PointerButton(0, True), PointerButton(0, False), elapsed_s=0.4)
            self.settle()

    def drag(self, key, *shares):
        """Presses on a widget at the first share of its width, moves through the others, and lets go."""
        _, y = self.find(key)
        left, _, right, _ = self.panel.box_px(key)
        first, *others = (PointerMove(left + share * (right - left), y) for share in shares)
        self.frame(first, PointerButton(0, True), elapsed_s=0.4)
        for move in others:
            self.frame(move)
        self.frame(PointerButton(0, False))
        self.settle()

    def hover(self, key):
        self.frame(PointerMove(*self.find(key)))
        self.frame(elapsed_s=1.0)
        self.settle()

    def type(self, text):
        self.frame(Text(text))
        self.settle()

    def key(self, name):
        self.frame(KeyPress(name, True), KeyPress(name, False))
        self.settle()

    def picture(self, behind=None):
        """The panel over a picture of the same size, or over grey."""
        texture = self.panel.texture
        panel = Image.frombytes("RGBa", texture.size, texture.read()).convert("RGBA")
        behind = behind or Image.new("RGB", texture.size, (70, 76, 88))
        return Image.alpha_composite(behind.convert("RGBA"), panel.transpose(Image.FLIP_TOP_BOTTOM)).convert("RGB")
