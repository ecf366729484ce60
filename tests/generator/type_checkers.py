"""Runs mypy and pyright on a program, beside which its packages may lie."""

import json
import subprocess
import sys

from tests.conftest import ROOT

ROOTS = [str(ROOT / name) for name in ("generated", "runtime")]


def mypy_lines(path):
    (path.parent / "mypy.ini").write_text(f"[mypy]\nmypy_path = {','.join(ROOTS)}\n")
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "-O", "json"]
    command += ["--cache-dir", ROOT / ".mypy_cache" / "tests", path.name]
    output = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, check=False)
    found = map(json.loads, output.stdout.splitlines())
    return {each["line"]: each["message"] for each in found if each["severity"] == "error"}


def pyright_lines(path):
    (path.parent / "pyrightconfig.json").write_text(json.dumps({"extraPaths": ROOTS}))
    command = [
        sys.executable,
        "-m",
        "pyright",
        "--outputjson",
        "--pythonpath",
        sys.executable,
        path.name,
    ]
    output = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, check=False)
    found = json.loads(output.stdout)["generalDiagnostics"]
    return {each["range"]["start"]["line"] + 1: each["message"] for each in found}


CHECKERS = [mypy_lines, pyright_lines]


def assert_flags_only_mistakes(checker, path, program):
    """Exactly the lines that are marked `# mistake` must be flagged."""
    path.write_text(program)
    flagged = checker(path)
    wrong = [
        f"{line}\n    {flagged.get(number)}"
        for number, line in enumerate(program.splitlines(), 1)
        if (number in flagged) != ("# mistake" in line)
    ]
    assert not wrong, "\n".join(wrong)
