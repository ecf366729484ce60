"""The `opwright` command. Each subcommand is the `command` of a module, imported when needed."""

from __future__ import annotations

import atexit
import gc
import importlib
import io
import pkgutil
import re
import sys
from typing import Any

import click
from opwright.errors import OpwrightError

_MODEL_BUILDERS = ("check", "diff", "docs", "generate", "import")
"""These make many objects that all stay alive. Searching those for cycles doubles their time."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = (module.name for module in pkgutil.iter_modules(__path__))
        return sorted(name.rstrip("_") for name in modules if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = importlib.import_module(f"{__name__}.{module}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        # A pipe on Windows has a legacy encoding, which lacks most of what an author may write.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (OpwrightError, OSError) as error:
            click.echo(describe_failure(error), err=True)
            ctx.exit(1)


def describe_failure(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    # The line that created an op says nothing when it is this command's own.
    own = re.escape(__path__[0])
    return re.sub(rf"(\n  It was|,) created at {own}.*", "", str(error))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="opwright")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Typed op wrappers, docs and tests from YAML definitions.

    Exit status: 0 if all is well, 1 if the input has faults, 2 if the command line is wrong.
    """
    if ctx.invoked_subcommand in _MODEL_BUILDERS:
        thresholds = gc.get_threshold()
        ctx.call_on_close(lambda: gc.set_threshold(*thresholds))
        gc.set_threshold(5_000_000)
        atexit.register(gc.freeze)  # or Python would search them all as it shuts down
