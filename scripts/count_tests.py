"""count_tests.py FOLDER [FAILED_STEP...]: adds up the JUnit reports in a folder, and fails unless all went well."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def main(folder: str, *failed_steps: str) -> int:
    cases = [case for report in Path(folder).glob("*.xml") for case in ElementTree.parse(report).iter("testcase")]
    ran = [case for case in cases if case.find("skipped") is None]
    failed = sum(case.find("failure") is not None for case in ran)
    passed = len(ran) - failed
    reasons = Counter(skip.get("message", "") for case in cases for skip in case.iter("skipped"))
    for reason, times in reasons.most_common():
        print(f"{times} skipped: {reason}")
    for step in failed_steps:
        print(f"`make {step}` failed")
    # A step can fail without leaving a report, as when the build breaks.
    failed = max(failed, len(failed_steps))
    print(f"{passed} passed, {failed} failed, {len(cases) - len(ran)} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
