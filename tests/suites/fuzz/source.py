"""The text of a program."""

import re
from collections import Counter


def indent(text: str) -> str:
    return "\n".join(f"  {line}" for line in text.splitlines() if line)


def braced(*lines: str) -> str:
    return "{\n" + indent("\n".join(lines)) + "\n}"


class Definitions:
    """What stands at file scope. Only what the kernel needs is written, so a shrunken program is short."""

    def __init__(self) -> None:
        self.items: list[tuple[str, str]] = []
        self.counts: Counter[str] = Counter()

    def new_name(self, stem: str) -> str:
        self.counts[stem] += 1
        return f"{stem}{self.counts[stem] - 1}"

    def add(self, name: str, text: str) -> None:
        self.items.append((name, text))

    def needed_by(self, kernel: str) -> list[str]:
        """In the order in which they were added."""
        needed: set[str] = set()
        texts = [kernel]
        while texts:
            names = set(re.findall(r"\w+", texts.pop())) - needed
            needed |= names
            texts += [text for name, text in self.items if name in names]
        return [text for name, text in self.items if name in needed]
