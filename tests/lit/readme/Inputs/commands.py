"""commands.py: runs the README's commands in the current folder, and compares what they print with what it shows.

The tests are themselves run by `make`, so its targets are only tried with --dry-run. In shown output, `...` stands for
any text.
"""

import re
import subprocess
import sys
from pathlib import Path

from harness import tools

readme = (tools.ROOT / "README.md").read_text()
Path("build").symlink_to(tools.BUILD)
for name in ["examples", "LICENSE", "Makefile"]:
    Path(name).symlink_to(tools.ROOT / name)


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```$", readme.replace("\\\n", ""), re.MULTILINE | re.DOTALL)


def run(command):
    print("$", command, flush=True)
    line = re.sub(r"^make\b", "make --dry-run", command)
    result = subprocess.run(line, shell=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode:
        sys.exit(result.stdout)
    return result.stdout


for block in blocks("sh"):
    for command in filter(None, block.splitlines()):
        run(command)

for block in blocks("console"):
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
        printed = run(command)
        if shown and not re.fullmatch(".*".join(map(re.escape, shown.split("..."))), printed):
            sys.exit(f"The README shows\n{shown}but it prints\n{printed}")

examples = [file.read_text() for file in Path("examples").glob("*.c")]
for block in blocks("c"):
    if not any(block in example for example in examples):
        sys.exit(f"No example holds\n{block}")

for link in re.findall(r"\]\(([^)]+)\)", readme):
    path, _, anchor = link.partition("#")
    page = tools.ROOT / (path or "README.md")
    if not page.exists():
        sys.exit(f"{link}: no such file")
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE) if anchor else [""]
    if anchor not in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]:
        sys.exit(f"{link}: no such heading")
