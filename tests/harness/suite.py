"""What all suites share: a test, the settings it runs under, and the loop over those."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from .kernel import Kernel, Size, compile_kernel, launch
from .process import Failure, Skip, omit
from .targets import TARGETS, language_of


@dataclass(frozen=True)
class Setting:
    """One way to compile, and the drivers that run the result."""

    target: str
    flags: tuple[str, ...]
    drivers: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([self.target, *self.flags])

    def drivers_for(self, kernel: Kernel, excluded: Set[str] = frozenset()) -> list[str]:
        """Never empty: a kernel that is only validated has not been compared with anything."""
        if not TARGETS[kernel.target].can_run(kernel.entry):
            raise Skip(f"only validated, since the runner of {kernel.target} has no textures or stages")
        if kernel.target == "wgsl" and "f16" in kernel.entry["features"]:
            excluded = {*excluded, "swiftshader"}
        own = TARGETS[kernel.target].driver
        if not (drivers := sorted(({own} if own else set(self.drivers)) - excluded)):
            raise Skip(f"only validated, since none of the drivers can run {self}")
        return drivers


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
    dimensions: int = 0  # that the launch names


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
    TARGETS[kernel.target].load(kernel.shader, next(iter(setting.drivers), "swiftshader"))


def run_experiment(trial: Experiment, setting: Setting, folder: Path) -> None:
    if excluded := trial.excluded & {setting.target, language_of(setting.target), *setting.flags}:
        raise Skip(f"the test excludes {min(excluded)}")
    flags = [*trial.flags, *setting.flags]
    kernel = compile_kernel(trial.source, trial.name, trial.workgroup_size, setting.target, flags, folder)
    for driver in setting.drivers_for(kernel, trial.excluded):
        try:
            trial.judge(
                launch(kernel, trial.arguments, trial.groups, driver, trial.offset, trial.threads, trial.dimensions)
            )
        except Failure as failure:
            raise Failure(f"[{driver}] {failure}") from None


def run_test(test: Test | Check, settings: Sequence[Setting], folder: Path) -> None:
    """Raises `Skip` if it ran under no setting. Stops at the first failure, so that its files stay in the folder."""
    run = test.run if isinstance(test, Check) else partial(run_experiment, test.prepare(folder))
    reasons = []
    for setting in settings:
        try:
            run(setting, folder)
        except Skip as skip:
            reasons.append(str(skip))
        except Failure as failure:
            raise Failure(f"[{setting}] {failure}") from None
    if len(reasons) == len(settings):
        raise Skip("; ".join(dict.fromkeys(reasons)))
    for reason in reasons:
        omit(reason)


def seed_range(items: Sequence[str]) -> range:
    if len(items) not in (1, 2) or not all(item.isdigit() for item in items):
        raise SystemExit("expected a seed, or the first and the last")
    return range(int(items[0]), int(items[-1]) + 1)
