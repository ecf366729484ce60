"""A throwaway op set, and the command line that works on it."""

import importlib
import itertools
import sys
import textwrap

from click.testing import CliRunner
from opwright.registry.op_set import LOADED
from opwright_cli import main

_serial = itertools.count()


def run_cli(*arguments):
    """Run `opwright`. A traceback fails the test, as users must never see one."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


class Project:
    def __init__(self, root):
        self.root = root
        self.opdefs = root / "opdefs"
        self.out = root / "generated"
        self.name = f"sample_ops_{next(_serial)}"
        self.package = self.out / self.name
        self.write("opset.yaml", f"package: {self.name}\n")

    def write(self, name, text):
        path = self.opdefs / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return path

    def run(self, command, *arguments):
        return run_cli(command, self.opdefs, *arguments)

    def errors(self, ops):
        """The heading of each problem in a file of definitions, which must be refused."""
        path = self.write("ops.yaml", ops)
        result = self.run("generate")
        assert result.exit_code == 1, result.output
        assert not self.package.exists()
        headings = [line for line in result.stderr.splitlines() if not line.startswith(" ")]
        return [line.removeprefix(f"{path}:") for line in headings]

    def build(self, ops=None):
        """Generate the package and import it."""
        if ops is not None:
            self.write("ops.yaml", ops)
        result = self.run("generate")
        assert result.exit_code == 0, result.output
        self.forget()
        importlib.invalidate_caches()
        return importlib.import_module(self.name)

    def forget(self):
        LOADED.pop(self.name, None)
        for name in [name for name in sys.modules if name.partition(".")[0] == self.name]:
            del sys.modules[name]

    def files(self):
        paths = (path for path in self.package.rglob("*") if "__pycache__" not in path.parts)
        return {str(p.relative_to(self.package)): p.read_bytes() for p in paths if p.is_file()}
