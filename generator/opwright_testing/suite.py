"""An op set under test, from the command line or from pytest."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from opwright import NotFoundError, RegistrationError, op_set_of
from opwright.errors import did_you_mean
from opwright_gen import load
from opwright_gen.model import Op
from opwright_gen.targets.python.names import method_name

from opwright_testing.exercise import Exercise
from opwright_testing.outcome import Outcome
from opwright_testing.project import import_package


class Suite:
    """The checks of every op in a folder of definitions.

    Args:
        seed: Chooses the calls that are made up. Equal seeds give equal runs.
        backend: Another implementation to check against the kernels: an `Engine`, or an object or
            module with a function for each op, named like the op or its facade method and called
            like a kernel. It declines a call by returning `NotImplemented`. A string is `"module"`
            or `"module:name"`.
    """

    def __init__(self, opdefs: Path | str, *, seed: int = 0, backend: object = None) -> None:
        self.op_set = load(opdefs)
        self.ops = {op.name: op for op in self.op_set.ops}
        self._seed = seed
        self._package = import_package(self.op_set)
        self._backend = _loaded(backend)

    def check(self, name: str) -> Outcome:
        if name not in self.ops:
            hint = did_you_mean(name, self.ops)
            raise NotFoundError(f'{self.op_set.package} has no op "{name}".{hint}')
        op, loaded = self.ops[name], op_set_of(self._package)
        if name not in loaded or repr(loaded.op_type(name).definition) != repr(op.definition):
            raise RegistrationError(f"{loaded.package} is stale. Run `opwright generate`.")
        backend = self._backend_for(op)
        exercise = Exercise(op, loaded.op_type(name), self._package, self._seed, backend)
        served = [other.name for other in self.ops.values() if other.gradient == name]
        if op.hidden and served and not loaded.op_type(name).find("samples"):
            # Its preconditions are that its inputs come from such an op, and from nowhere else.
            return exercise.run_through([self.check(other) for other in served if other != name])
        return exercise.run()

    def _backend_for(self, op: Op) -> Any:
        """An engine, the backend's function for the op, or `None`."""
        backend = self._backend
        if hasattr(backend, "open") and not isinstance(backend, ModuleType):
            return backend
        members = (getattr(backend, name, None) for name in (op.name, method_name(op)))
        # A module may well have imported the op's wrapper, which is no implementation.
        return next((m for m in members if callable(m) and not hasattr(m, "OP_NAME")), None)


def _loaded(backend: Any) -> Any:
    if isinstance(backend, str):
        module, _, member = backend.partition(":")
        try:
            imported = importlib.import_module(module)
            backend = getattr(imported, member) if member else imported
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
            raise NotFoundError(f"the backend {module} cannot be loaded: {problem}") from error
    return backend() if isinstance(backend, type) else backend


def pytest_suite(
    opdefs: Path | str, *, seed: int = 0, backend: object = None
) -> Callable[[str], None]:
    """A test for each op. Use it as `test_op = pytest_suite("opdefs")`."""
    import pytest

    suite = Suite(opdefs, seed=seed, backend=backend)

    @pytest.mark.parametrize("name", suite.ops)
    def test_op(name: str) -> None:
        outcome = suite.check(name)
        if not outcome.passed:
            pytest.fail(str(outcome), pytrace=False)

    return test_op
