"""What became of each test, as text and as a JUnit report."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree


@dataclass(frozen=True)
class Result:
    name: str
    verdict: Literal["passed", "failed", "skipped"]
    reason: str = ""


def summary(suite: str, results: Sequence[Result]) -> str:
    reasons = Counter(result.reason for result in results if result.verdict == "skipped")
    count = Counter(result.verdict for result in results)
    total = f"{suite}: {count['passed']} passed, {count['failed']} failed, {count['skipped']} skipped"
    return "\n".join([*(f"{times} skipped: {reason}" for reason, times in reasons.most_common()), total])


def write_junit(path: Path, suite: str, results: Sequence[Result]) -> None:
    root = ElementTree.Element("testsuite", name=suite)
    for result in results:
        case = ElementTree.SubElement(root, "testcase", classname=suite, name=result.name)
        if result.verdict != "passed":
            message = result.reason.encode("unicode_escape").decode()  # XML has no control characters
            ElementTree.SubElement(case, "failure" if result.verdict == "failed" else "skipped", message=message)
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(root).write(path)
