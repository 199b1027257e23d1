"""What all suites share: a test, the settings it runs under, and the loop over those."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .kernel import Size, compile_kernel, launch
from .process import Failure, Skip
from .targets import TARGETS


@dataclass(frozen=True)
class Setting:
    """One way to compile, and the drivers that run the result."""

    target: str
    flags: tuple[str, ...]
    drivers: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([self.target, *self.flags])


@dataclass
class Experiment:
    """A kernel, its arguments, and a judge of what they hold afterwards. The judge raises `Failure`."""

    source: Path
    name: str
    workgroup_size: Size
    groups: Size
    arguments: list[bytes]
    judge: Callable[[list[bytes]], None]
    flags: list[str] = field(default_factory=list)
    excluded: frozenset[str] = frozenset()  # targets, flags and drivers under which it does not run
    offset: Size = (0, 0, 0)  # of the global ids
    threads: Size | None = None  # of an exact grid


@dataclass(frozen=True)
class Test:
    name: str
    prepare: Callable[[Path], Experiment]  # may use the folder


@dataclass(frozen=True)
class Check:
    """A test that has no reference to compare with. `run` may use the folder, and raises `Failure`."""

    name: str
    run: Callable[[Setting, Path], None]


def compile_only(source: Path, name: str, size: Size, flags: Sequence[str], setting: Setting, folder: Path) -> None:
    """Compiles and validates a kernel."""
    kernel = compile_kernel(source, name, size, setting.target, [*flags, *setting.flags], folder)
    for driver in setting.drivers[:1]:
        TARGETS[kernel.target].load(kernel.shader, driver)


def run_check(check: Check, settings: Sequence[Setting], folder: Path) -> None:
    for setting in settings:
        try:
            check.run(setting, folder)
        except Failure as failure:
            raise Failure(f"[{setting}] {failure}") from None


def run_test(test: Test | Check, settings: Sequence[Setting], folder: Path) -> None:
    """Stops at the first failure, so that its files stay in the folder."""
    if isinstance(test, Check):
        run_check(test, settings, folder)
        return
    trial = test.prepare(folder)
    chosen = [setting for setting in settings if not trial.excluded & {setting.target, *setting.flags}]
    if not chosen:
        raise Skip
    for setting in chosen:
        where = str(setting)
        try:
            flags = [*trial.flags, *setting.flags]
            kernel = compile_kernel(trial.source, trial.name, trial.workgroup_size, setting.target, flags, folder)
            for driver in sorted(set(setting.drivers) - trial.excluded):
                where = f"{setting} on {driver}"
                if TARGETS[kernel.target].can_run(kernel.entry):
                    trial.judge(launch(kernel, trial.arguments, trial.groups, driver, trial.offset, trial.threads))
        except Failure as failure:
            raise Failure(f"[{where}] {failure}") from None


def seed_range(items: Sequence[str]) -> range:
    if len(items) not in (1, 2) or not all(item.isdigit() for item in items):
        raise SystemExit("expected a seed, or the first and the last")
    return range(int(items[0]), int(items[-1]) + 1)
