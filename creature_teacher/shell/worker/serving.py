"""What runs in the worker process."""

import contextlib
import os
import signal
from multiprocessing.connection import Connection

from creature_teacher import progress
from creature_teacher.errors import InputError
from creature_teacher.playback.tasks import Outcome, Task
from creature_teacher.shell.worker.messages import Exchange
from creature_teacher.studio.state import Refusal

_SMALLEST_ADVANCE = 0.01
_BELOW_THE_STUDIO = 5


def serve(connection: Connection) -> None:
    """Until the studio closes its end, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches both processes, and the studio ends this one.
    if hasattr(os, "nice"):
        os.nice(_BELOW_THE_STUDIO)
    with contextlib.suppress(EOFError, OSError):
        while True:
            _answer(connection, connection.recv_bytes())


def _answer(connection: Connection, question: bytes) -> None:
    exchange, told = Exchange(), 0.0

    def tell_share(share: float) -> None:
        nonlocal told
        if abs(share - told) >= _SMALLEST_ADVANCE:
            told = share
            connection.send_bytes(Exchange().packed(float(share)))

    task: Task = exchange.unpacked(question)
    try:
        with progress.heard_by(tell_share):
            outcome = Outcome(task.function(*task.arguments))
    except (InputError, Refusal) as error:
        outcome = Outcome(error=error)
    except MemoryError:
        outcome = Outcome(error=InputError(f"{task.label} ran out of memory. Your work is as it was"))
    connection.send_bytes(exchange.packed(outcome))
