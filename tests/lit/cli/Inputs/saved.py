"""saved.py UNPOINT FILE: saves a kernel in other ways, and demands what the clean file gives or a named cause.

The kernel is `k(out)`, and its first line is a comment.
"""

import os
import subprocess
import sys
from pathlib import Path

UNPOINT, SOURCE = sys.argv[1], Path(sys.argv[2])
TEXT = SOURCE.read_text()
NAME = SOURCE.name
IS_RUST = NAME.endswith(".rs")

CONTENTS = {
    "bom-crlf": b"\xef\xbb\xbf" + TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "no-final-newline": TEXT.rstrip().encode(),
    "latin-1": TEXT.replace("\n", " caf\xe9\n", 1).encode("latin-1"),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16-unmarked": TEXT.encode("utf-16-be"),
}
ODD_FOLDER = """-na\xefve "a" 'b' $c #d: e"""
NOT_UTF8_FOLDER = os.fsdecode(b"caf\xe9")

CAUSES = {"utf-16": "UTF-16", "utf-16-unmarked": "UTF-16"}
if IS_RUST:
    CAUSES |= {"cr": "carriage return", "latin-1": "UTF-8", NOT_UTF8_FOLDER: "UTF-8"}


def unpoint(command, path, *options):
    return subprocess.run([UNPOINT, command, "--entry=k", *options, "--", path], capture_output=True, check=False)


def output(command, path, *options):
    result = unpoint(command, path, *options)
    assert result.returncode == 0 and b"warning" not in result.stderr, (path, command, result.stderr)
    return result.stdout


def make_sees_changes_to(path):
    Path("Makefile").write_text("include out.d\nout.wgsl: ; false\n")

    def status(source_time):
        os.utime(path, (source_time, source_time))
        return subprocess.run(["make", "--question", "out.wgsl"], check=False).returncode

    built = Path("out.wgsl").stat().st_mtime
    return (status(built - 1), status(built + 1e-3)) == (0, 1)


def results(path):
    wgsl = ["-g", "-o", "out.wgsl", "-MD", "--reflect=-"]
    found = {
        "reflection": output("compile", path, *wgsl),
        "wgsl": Path("out.wgsl").read_bytes(),
        "inspect": output("inspect", path),
        "run": output("run", path, "-g", "--threads=1", "--arg=out=zeros:8", "--save=out=-").hex().encode(),
    }
    assert make_sees_changes_to(path), path
    folder = str(Path(path).parent)
    spellings = [os.fsencode(folder), os.fsencode(folder).decode(errors="replace").replace('"', '\\"').encode()]
    for spelling in spellings:
        found = {what: text.replace(spelling + b"/", b"") for what, text in found.items()}
    return found


def save(folder, content):
    Path(folder).mkdir()
    Path(folder, NAME).write_bytes(content)
    return f"{folder}/{NAME}"


def main():
    clean = results(save("clean", TEXT.encode()))
    paths = {way: save(way, content) for way, content in CONTENTS.items()}
    paths |= {folder: save(folder, TEXT.encode()) for folder in [ODD_FOLDER, NOT_UTF8_FOLDER]}
    Path("links").mkdir()
    Path("links", NAME).symlink_to(Path("..", paths[ODD_FOLDER]))
    Path("linked").symlink_to("links")
    paths["symbolic links"] = f"linked/{NAME}"

    for way, path in paths.items():
        if way in CAUSES:
            result = unpoint("compile", path, "-o", "refused.spv")
            assert result.returncode == 1 and CAUSES[way].encode() in result.stderr, (way, result.stderr)
            continue
        for what, found in results(path).items():
            if way == "cr" and NAME.endswith(".ll") and what in ["wgsl", "inspect"]:
                continue  # These give line numbers, and LLVM counts only line feeds.
            assert found == clean[what], (way, what, found, clean[what])


main()
