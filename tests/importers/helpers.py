"""Drives the `opwright` command, and uses whatever package it generates."""

import importlib
import itertools
import os
import subprocess
import sys
import warnings
from contextlib import contextmanager

import numpy as np
from click.testing import CliRunner
from opwright import Graph
from opwright.dtypes import dtype_name, dtype_named
from opwright.registry.op_set import LOADED
from opwright.spec import UNSET
from opwright_cli import main
from opwright_gen.targets.python.names import OpNames

from tests.conftest import ROOT

_numbers = itertools.count()
_SOURCE_ROOTS = [str(ROOT / name) for name in ("generator", "generated", "runtime")]

AUTHORS_STYLE = "E501,E741,E742,E743,N801,N802,N803,RUF001,RUF002"
"""Rules about long lines, and about names and characters that come from the definitions."""


def opwright(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def succeed(*arguments):
    result = opwright(*arguments)
    assert result.exit_code == 0, result.output
    return result.output


def fresh_package():
    return f"imported_ops_{next(_numbers)}"


@contextmanager
def generated(op_set, out):
    """The generated package, imported. It is forgotten afterwards."""
    succeed("generate", op_set.folder, "--out", out)
    sys.path.insert(0, str(out))
    try:
        yield importlib.import_module(op_set.package)
    finally:
        sys.path.remove(str(out))
        LOADED.pop(op_set.package, None)
        for name in [name for name in sys.modules if name.split(".")[0] == op_set.package]:
            del sys.modules[name]


def assert_lints_and_type_checks(folder):
    """Hold every package in `folder` to ruff, `mypy --strict` and pyright."""
    packages = [path.name for path in folder.iterdir() if (path / "__init__.py").exists()]
    (folder / "pyrightconfig.json").write_text(
        f'{{"extraPaths": {_SOURCE_ROOTS}}}'.replace("'", '"')
    )
    ruff = ["ruff", "check", "--no-cache", "--output-format=concise"]
    failures = []
    for command in (
        [*ruff, "--isolated"],
        [*ruff, "--config", ROOT / "pyproject.toml", "--ignore", AUTHORS_STYLE],
        ["mypy", "--strict", "--follow-imports=silent"],
        ["pyright", "--pythonpath", sys.executable],
    ):
        result = subprocess.run(
            [sys.executable, "-m", *command, *packages],
            cwd=folder,
            env=os.environ | {"MYPYPATH": os.pathsep.join(_SOURCE_ROOTS), "PYTHONPATH": ""},
            capture_output=True,
            text=True,
            check=False,
        )
        if result.returncode:
            failures.append(f"{command[0]}:\n{result.stdout[:4000]}{result.stderr}")
    assert not failures, "\n".join(failures)


_SAMPLES = {
    "int": 2,
    "float": 0.5,
    "bool": True,
    "string": "text",
    "type": "float32",
    "shape": (2, None),
    "tensor": np.ones(2, np.float32),
    "func": "body",
}


def _sample(attr):
    """A value that the attr allows, with dtypes as names."""
    item = _SAMPLES[attr.kind]
    if attr.minimum is not None:
        item = max(item, attr.minimum)
    if attr.allowed:
        item = next(a for a in attr.allowed if attr.minimum is None or a >= attr.minimum)
    return (item,) * max(2, attr.min_length or 0) if attr.is_list else item


def plain(attr, value):
    """An attr's value at run time, in a form that `==` can compare with the definition's."""

    def item(each):
        if attr.kind == "type":
            return each if isinstance(each, str) else dtype_name(each)
        if attr.kind == "tensor":
            values = each.values if isinstance(each, tuple) else each.ravel().tolist()
            return each.shape, np.array(values, np.float32).tobytes()
        return repr(each)  # tells -0.0 from 0.0, and NaN equals itself

    if value is None or value is UNSET:
        return None
    return list(map(item, value)) if attr.is_list else item(value)


def assert_creates_and_reads_back(package, op):
    """Create `op` from its definition, with defaults and then with every attr, and read it back."""
    wrapper, names = package.op_class(op.name), OpNames(op)
    values = {attr.name: _sample(attr) for attr in op.attrs}
    lenders = {attr.name for attr in op.attrs if attr.default_from}
    needed = {name for output in op.outputs for name in (output.type, output.count)} | lenders
    for everything in (False, True):
        scope = Graph().scope
        given = {arg.name: _placeholders(scope, op, arg, values) for arg in op.inputs}
        given |= {
            attr.name: values[attr.name]
            for attr in op.settable
            if everything or attr.required or (attr.name in needed and attr.default is UNSET)
        }
        spelling = {part.name: name for name, part in reversed(names.parameters)}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            made = wrapper.create(scope, **{spelling[key]: value for key, value in given.items()})
            view = wrapper.Inputs(made.op)
        assert made.op.type == wrapper.OP_NAME == op.name
        assert view.attribute_names() == tuple(attr.name for attr in op.attrs)
        for field, part in names.fields:
            found = getattr(view, field)
            if part.name not in op.attr_by_name:
                assert found == given[part.name], (op.name, field)
            else:
                is_set = part.name in given or part.name in op.inferred
                wanted = values[part.name] if is_set else part.default
                assert plain(part, found) == plain(part, wanted), (op.name, field)
        _assert_outputs(made, op, names, view.attribute_values())


def _dtypes(op, arg, values):
    dtype = values.get(arg.type, arg.type)
    return list(dtype) if op.is_mixed(arg) else [dtype] * (values[arg.count] if arg.count else 1)


def _placeholders(scope, op, arg, values):
    items = tuple(scope.placeholder(dtype_named(name)) for name in _dtypes(op, arg, values))
    return items if op.is_list(arg) else items[0]


def _assert_outputs(made, op, names, attrs):
    values = {
        attr.name: plain(attr, attrs[attr.name]) if attr.kind == "type" else attrs[attr.name]
        for attr in op.attrs
    }
    for member, arg in names.outputs:
        found = getattr(made, member)
        if arg.optional and not attrs[f"with_{arg.name}"]:
            assert found is None
        else:
            dtypes = [dtype_name(each.dtype) for each in (found if op.is_list(arg) else [found])]
            assert dtypes == _dtypes(op, arg, values), (op.name, member)
