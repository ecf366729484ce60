"""Does what a page of the manual tells its reader to do."""

import shlex
import subprocess
import sys

MODULES = {"opwright": "opwright_cli", "pytest": "pytest"}


def run(folder, *command):
    result = subprocess.run(
        [sys.executable, "-m", *command], cwd=folder, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def follow(blocks, folder):
    """Write each titled block and run each `sh` one. Gives the last folder, and all the output."""
    outputs = []
    for block in blocks:
        if block.title:
            (folder / block.title).parent.mkdir(parents=True, exist_ok=True)
            (folder / block.title).write_text(block.code)
        elif block.language == "sh":
            for program, *arguments in map(shlex.split, block.code.splitlines()):
                if program == "cd":
                    folder /= arguments[0]
                else:
                    outputs.append(run(folder, MODULES[program], *arguments))
    return folder, "".join(outputs)
