"""A kernel takes every dtype that its definition allows, not only those that were recorded."""

import numpy as np
from opwright import Eager, KernelError, OpwrightError
from opwright.dtypes import dtype_named
from opwright_ops import op_class
from opwright_ops._opset import OP_SET

from tests.conformance.cases import RTOL, attrs_of, by_op, check_each, decode, tensors

DTYPES = [
    "bool",
    *(f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64)),
    *RTOL,
    "string",
]


def as_dtype(value, name):
    if isinstance(value, list):
        return [as_dtype(item, name) for item in value]
    if name == "string":
        return np.array(value, "S8").astype(object)
    numbers = np.ones(value.shape) if value.dtype.hasobject else value
    with np.errstate(all="ignore"):
        return np.asarray(numbers if name.startswith("complex") else numbers.real).astype(
            dtype_named(name)
        )


def check_dtype(case, attr, name):
    """The core holds each result to its declared dtype, and reports a crash as a KernelError."""
    definition, attrs = OP_SET.op_type(case["op"]).definition, attrs_of(case)
    inputs = [
        as_dtype(decode(value), name) if arg.type == attr else decode(value)
        for arg, (_, value) in zip(definition.inputs, case["inputs"], strict=True)
    ]
    if attr not in definition.inferred:
        attrs[attr] = dtype_named(name)
    try:
        op_class(case["op"]).create(Eager().scope, *inputs, **attrs)
    except OpwrightError as error:
        # Converting may have made the call wrong, as when a divisor is rounded to zero.
        assert not isinstance(error, KernelError), error


@by_op("outputs")
def test_no_allowed_dtype_breaks_the_kernel(cases):
    filled = [case for case in cases if all(y.size for _, y in tensors(case["outputs"][:1]))]
    for attr in OP_SET.op_type(cases[0]["op"]).definition.attrs:
        if attr.type == "type":
            for name in sorted(set(DTYPES).intersection(attr.allowed or DTYPES)):
                check_each(filled[:2], check_dtype, attr.name, name)
