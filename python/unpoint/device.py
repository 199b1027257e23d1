"""Vulkan devices, each with one queue of work."""

import atexit
import contextlib
import sys
import threading
import weakref
from typing import Self

from . import _native
from .errors import TrapError


class Device:
    """An open device. Its launches and copies take effect in the order of the calls.

    `choice` is a position in `devices()`, or a part of a name. By default it is `$UNPOINT_DEVICE`, or else the best.
    """

    def __init__(self, choice: int | str | None = None) -> None:
        self._is_open = False
        self._native = _native.Device(None if choice is None else str(choice))
        self._queue = self._native.queue(prints=True)
        # A backward pass runs each kernel again, which must not print again.
        self._silent_queue = self._native.queue(prints=False)
        # Counts work that no tape saw, which may have changed any array.
        self._unrecorded_calls = 0
        self.name = self._native.name()
        self._is_open = True
        _open_devices.add(self)

    def synchronize(self) -> None:
        """Waits for all launches. Raises the first trap since the last wait."""
        self._queue.synchronize()

    def close(self) -> None:
        """Waits for all launches. After that, its arrays and kernels raise `DeviceError`."""
        if not self._is_open:
            return
        try:
            if not _native.is_forked():
                self._queue.synchronize()
        finally:
            if self._queue.is_behind() or self._silent_queue.is_behind():
                self._abandon()
            self._is_open = False
            for part in (self._queue, self._silent_queue, self._native):
                part.close()

    def _abandon(self) -> None:
        """Closes it without waiting, and so leaves its memory in use."""
        self._is_open = False
        self._queue.abandon()
        self._silent_queue.abandon()
        self._native.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is KeyboardInterrupt:
            self._abandon()
        self.close()

    def _close_unasked(self) -> None:
        """Python only shows an exception from here, and would then end with a status of 0."""
        try:
            self.close()
        except TrapError:
            _native.fail_at_exit()
            raise

    def __del__(self) -> None:
        self._close_unasked()

    def __repr__(self) -> str:
        return f"<unpoint.Device {self.name!r}{'' if self._is_open else ', closed'}>"


_open_devices: weakref.WeakSet[Device] = weakref.WeakSet()
_default: Device | None = None
_choosing = threading.Lock()


def devices() -> list[str]:
    """The names of the devices that can be opened, each with its driver."""
    return [f"{name} ({driver})" for name, driver in _native.devices()]


def default_device() -> Device:
    """The device of calls that name none. It is opened on first use, and again after it has been closed."""
    global _default
    with _choosing:
        if not (_default and _default._is_open):
            _default = Device()
        return _default


def synchronize() -> None:
    """Waits for the default device."""
    default_device().synchronize()


@atexit.register
def _close_devices() -> None:
    """Shows the last prints and traps. After Ctrl-C a kernel may still be running, and nobody wants to wait for it."""
    was_interrupted = getattr(sys, "last_type", None) is KeyboardInterrupt
    with contextlib.ExitStack() as closing:
        for device in list(_open_devices):
            may_hang = was_interrupted or device._queue.is_behind()
            closing.callback(device._abandon if may_hang else device._close_unasked)
