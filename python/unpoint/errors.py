"""The exceptions, and where the library's text goes."""

import re
import sys
import warnings

_PLACE = re.compile(r"^(.+?):(\d+):(?:\d+:)? (?:fatal )?error: ", re.MULTILINE)


class Error(RuntimeError):
    """A failure of Unpoint. Its text quotes the source, if it is about a place there."""

    @property
    def filename(self) -> str | None:
        """The file of the first error that has one."""
        place = _PLACE.search(str(self))
        return place[1] if place else None

    @property
    def lineno(self) -> int | None:
        """The line of that error, from 1."""
        place = _PLACE.search(str(self))
        return int(place[2]) if place else None


class CompileError(Error):
    """The source cannot be compiled, or a launch exceeds a limit of the device."""


class TrapError(Error):
    """A kernel trapped, as on a failed assertion. The device can still be used."""


class UsageError(Error, ValueError):
    """An option or an argument is wrong."""


class DeviceError(Error):
    """The device is closed or lost, or belongs to the parent of this process."""


class NoDeviceError(DeviceError):
    """There is no such Vulkan device. The message says what to install."""


class KernelWarning(UserWarning):
    """From the compiler, or about a heap or a print buffer that was full."""


def error_for(status: int, message: str) -> Error:
    """`status` is an `UnpointStatus`."""
    classes = {1: CompileError, 2: UsageError, 4: DeviceError, 6: NoDeviceError, 7: DeviceError, 8: TrapError}
    return classes.get(status, Error)(message)


def deliver(is_warning: bool, text: str) -> None:
    if is_warning:
        warnings.warn(text.rstrip(), KernelWarning, stacklevel=3)
    else:
        print(text, end="", file=sys.stdout)
