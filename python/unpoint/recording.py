"""The tape that this thread is recording on, for the modules that it builds on."""

from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .tape import Tape

current_tape: ContextVar["Tape | None"] = ContextVar("unpoint_tape", default=None)
