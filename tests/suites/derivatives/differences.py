"""What a differentiated kernel must compute, from central differences of the original in double precision."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .arguments import Alias, Argument, Buffer, Values, buffer_at, owner_of

# Gives the buffers after the kernel from those before, which it leaves alone. The flag says that this is the point at
# which the derivative is taken: a stopped gradient keeps the value that it has there.
Model = Callable[[Values, bool], Values]


@dataclass(frozen=True)
class Derivative:
    """One `--differentiate`, with the positions of its buffers."""

    mode: str
    of: Sequence[int]
    wrt: Sequence[int]

    @property
    def flags(self) -> list[str]:
        return [f"--differentiate={self.mode}", *(f"--of={n}" for n in self.of), *(f"--wrt={n}" for n in self.wrt)]


class Shadows:
    """The arguments of the differentiated kernel. `outputs` and `inputs` pair each buffer with its shadow."""

    def __init__(self, derivative: Derivative, arguments: Sequence[Argument]) -> None:
        self.mode, self.original, self.arguments = derivative.mode, arguments, list(arguments)
        outputs, inputs = ({owner_of(n, arguments) for n in named} for named in (derivative.of, derivative.wrt))
        shadows: dict[int, int] = {}
        for position in sorted({*derivative.of, *derivative.wrt}):
            owner = owner_of(position, arguments)
            first = shadows.setdefault(owner, len(self.arguments))
            is_first = first == len(self.arguments)
            self.arguments.append(self.shadow_for(owner, owner in inputs) if is_first else Alias(first))
        self.outputs, self.inputs = ([(n, shadows[n]) for n in sorted(owners)] for owners in (outputs, inputs))

    def shadow_for(self, position: int, is_input: bool) -> Buffer:
        """A result starts with any numbers too: reverse mode must add to them, and forward mode replace them."""
        buffer = buffer_at(position, self.original)
        is_zero = self.mode == "forward" and not is_input and not buffer.is_overwritten
        element = buffer.element.replace("P", "Q")
        return Buffer(buffer.count, element, span=(0, 0) if is_zero else (-1, 1), limit=1)

    def floats(self, position: int) -> list[int]:
        return buffer_at(position, self.original).floats

    def differentiate(self, model: Model, step: float) -> Model:
        fill_in = self.forward if self.mode == "forward" else self.reverse

        def derived(values: Values, is_centre: bool) -> Values:
            count = len(self.original)
            results = model(values[:count], is_centre) + [list(shadow) for shadow in values[count:]]
            fill_in(lambda moved: model(moved[:count], False), values, step, results)
            return results

        return derived

    def forward(self, run: Callable[[Values], Values], values: Values, step: float, results: Values) -> None:
        def moved(by: float) -> Values:
            copy = [list(numbers) for numbers in values]
            for buffer, shadow in self.inputs:
                for place in self.floats(buffer):
                    copy[buffer][place] += by * values[shadow][place]
            return copy

        below, above = run(moved(-step)), run(moved(step))
        for buffer, shadow in self.outputs:
            for place in self.floats(buffer):
                results[shadow][place] = (above[buffer][place] - below[buffer][place]) / (2 * step)

    def reverse(self, run: Callable[[Values], Values], values: Values, step: float, results: Values) -> None:
        def moved(buffer: int, place: int, by: float) -> Values:
            numbers = list(values[buffer])
            numbers[place] += by
            return [*values[:buffer], numbers, *values[buffer + 1 :]]

        weights = [(n, place, values[shadow][place]) for n, shadow in self.outputs for place in self.floats(n)]
        for buffer, shadow in self.inputs:
            is_in_place = (buffer, shadow) in self.outputs
            for place in self.floats(buffer):
                below, above = run(moved(buffer, place, -step)), run(moved(buffer, place, step))
                slope = sum(weight * (above[n][at] - below[n][at]) for n, at, weight in weights) / (2 * step)
                results[shadow][place] = slope + (0 if is_in_place else values[shadow][place])
