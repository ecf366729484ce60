"""Checks a kernel against itself: the same numbers in a wider dtype give the same result."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from opwright import Array, DType
from opwright.dtypes import as_dtype, dtype_kind, dtype_name
from opwright.spec import AttrDef

from opwright_testing.calls import Given
from opwright_testing.checks import Baseline, difference
from opwright_testing.closeness import is_identical, within
from opwright_testing.numbers import float_info, int_range, is_inexact, magnitudes, widened
from opwright_testing.outcome import Failure
from opwright_testing.recipes import dtype_choices

_KINDS = ("int", "float", "complex")
_LENIENCE = 4
"""A formula that is good in one dtype may lose some digits in a narrower one."""
_ADVICE = "If the op depends on the dtype on purpose, call draw.depends_on_dtype() in its @samples."


def check_dtypes(baseline: Baseline) -> None:
    call = baseline.call
    if call.depends_on_dtype or call.op.stateful:
        return
    _check_float64(baseline)
    changes = _wider_dtypes(baseline)
    other = _recast(baseline, changes) if changes else None
    if other is None:
        return
    for position, (got, want) in enumerate(zip(baseline.arrays, other.arrays, strict=True)):
        if got.shape != want.shape or got.dtype.hasobject or want.dtype.hasobject:
            continue
        if (wrong := _wrong_elements(baseline, other, position)).any():
            before, after = (
                ", ".join(f"{name}={dtype_name(each.built.op.attrs[name])}" for name in changes)
                for each in (baseline, other)
            )
            problem = difference(call, got, f"with {before}", want, f"with {after}", wrong)
            raise Failure("dtypes", f"{baseline.label(position)} {problem}\n{_ADVICE}")


def _check_float64(baseline: Baseline) -> None:
    """No wider dtype shows up a float64 result, but its last digits can."""
    call = baseline.call
    dtypes = {tensor.dtype for tensor in baseline.probes.floats}
    if dtypes != {np.float64} or call.tolerance.ulps or call.tolerance.absolute:
        return
    if all(_fits_float32(tensor.array) for tensor in baseline.probes.floats):
        return
    for position, array in enumerate(baseline.arrays):
        if array.dtype == np.float64 and _fits_float32(array):
            # Whole numbers and other short fractions do not use a float32's last bit.
            uses_all = (array.astype(np.float32).view(np.uint32) & 1 == 1) & (array % 1 != 0)
            if len(np.unique(array[uses_all])) >= 4:
                problem = "is float64, but has only the digits of a float32"
                raise Failure("dtypes", f"{baseline.label(position)} {problem}.\n{_ADVICE}")


def _fits_float32(array: Array) -> bool:
    return np.array_equal(array.astype(np.float32), array, equal_nan=True)


def _wider_dtypes(baseline: Baseline) -> dict[str, DType]:
    values = baseline.built.op.attrs
    attrs = [attr for attr in baseline.call.op.attrs if attr.type == "type" and values[attr.name]]
    return {a.name: wider for a in attrs if (wider := _wider(a, values[a.name]))}


def _wider(attr: AttrDef, dtype: DType) -> DType | None:
    """The widest that the attr allows of the same kind or, for that one, of the next kind."""
    if dtype_kind(dtype) not in _KINDS:
        return None
    choices = list(map(as_dtype, dtype_choices(attr)))
    for kind in _KINDS[_KINDS.index(dtype_kind(dtype)) :]:
        alike = [each for each in choices if dtype_kind(each) == kind]
        if (widest := max(alike, key=_width, default=dtype)) is not dtype:
            return widest
    return None


def _width(dtype: DType) -> tuple[int, bool, bool]:
    storage = np.dtype(dtype)
    return storage.itemsize, storage.type is dtype, storage.kind in "if"


def _recast(baseline: Baseline, changes: dict[str, DType]) -> Baseline | None:
    """The call's run with these dtypes, if they hold its numbers and the op takes them."""
    call, attrs = baseline.call, baseline.built.op.attrs
    args = {arg.name: arg for arg in call.op.inputs}
    direct = {item.label for _, item in call.items() if isinstance(item, Given)}
    by_dtype = {attrs[name]: dtype for name, dtype in changes.items() if is_inexact(attrs[name])}

    def recast(tensor: Given) -> Given:
        dtype = by_dtype.get(tensor.dtype, tensor.dtype)
        if tensor.label in direct:
            arg = args[tensor.input_name]
            dtype = changes.get(arg.type, tensor.dtype)
            if arg.dtype_map and arg.type in changes:
                dtype = as_dtype(arg.dtype_map(dtype_name(dtype)))
        return Given(tensor.label, tensor.array.astype(dtype), dtype)

    settable = {name: dtype for name, dtype in changes.items() if name not in call.op.inferred}
    other = replace(call.with_tensors(recast), attrs=call.attrs | settable)
    for old, new in zip(call.tensors, other.tensors, strict=True):
        if (
            old.dtype is not new.dtype
            and not within(widened(new.array), widened(old.array), 0).all()
        ):
            return None
    run = other.attempt()
    return run and Baseline(other, *run)


def _wrong_elements(narrow: Baseline, wide: Baseline, position: int) -> Array:
    result, expected = narrow.arrays[position], wide.arrays[position]
    got, want = widened(result), widened(expected)
    nothing = np.zeros(got.shape, bool)
    if is_identical(got, want) or within(got, want, 0).all():
        return nothing
    pairs = zip(narrow.call.tensors, wide.call.tensors, strict=True)
    kinds = {(dtype_kind(a.dtype), dtype_kind(b.dtype)) for a, b in pairs}
    kinds.add((dtype_kind(result.dtype.type), dtype_kind(expected.dtype.type)))
    sizes = [magnitudes(t.array) for t in narrow.call.tensors if not t.array.dtype.hasobject]
    is_small = all(each.size <= 64 and (each <= 4).all() for each in sizes)
    if ("int", "float") in kinds or ("int", "complex") in kinds:
        # Only where no division can have been rounded.
        attrs = [value for value in narrow.built.op.attrs.values() if isinstance(value, float)]
        is_whole = (want == np.round(want.real)).all() and all(each % 1 == 0 for each in attrs)
        if not (is_small and is_whole and len(np.unique(want)) > 1):
            return nothing
    if ("float", "complex") in kinds:
        arrays = [got, want, *(widened(t.array) for t in narrow.probes.floats)]
        if not (is_small and all(np.isfinite(each).all() for each in arrays)) or want.imag.any():
            return nothing

    wrong = ~within(got, want, narrow.call.tolerance.absolute)
    if dtype_kind(result.dtype.type) == "int":
        low, high = int_range(result.dtype.type)
        wrong &= (low <= want.real) & (want.real <= high)  # the rest may wrap or saturate
        if dtype_kind(expected.dtype.type) == "int":  # as does the minimum of nothing
            wrong &= ~np.isin(expected, [each for each in int_range(expected.dtype.type) if each])
    floats = [t.dtype for t in narrow.probes.floats] + [result.dtype.type]
    if not (floats := list(filter(is_inexact, floats))):
        # A sum on the way to a mean may wrap as well.
        is_exact = is_small or all(each.shape in (got.shape, ()) for each in sizes)
        return wrong if is_exact else nothing
    return wrong & ~_explained(narrow, wide, position, floats, is_small=is_small)


def _explained(
    narrow: Baseline, wide: Baseline, position: int, floats: list[DType], *, is_small: bool
) -> Array:
    """Where the narrower floats' precision and range account for the difference."""
    got, want = widened(narrow.arrays[position]), widened(wide.arrays[position])
    dtype = max(floats, key=lambda each: float_info(each).eps)
    info, probes = float_info(dtype), narrow.probes
    step = narrow.call.tolerance.ulps_for(dtype) * info.eps
    is_float = is_inexact(narrow.arrays[position].dtype.type)
    largest = min(float_info(each).largest for each in floats)
    explained = (np.abs(want) * (1 + step) > largest) & np.isfinite(want) & is_float
    explained |= within(got, want, np.maximum(step * magnitudes(want), info.smallest) * is_float)
    if explained.all() or (is_float and probes.selects(position)):
        return np.asarray(explained)
    if is_float and probes.is_elementwise(position):
        scale = np.maximum(magnitudes(want), 1)
        for tensor in probes.floats:
            scale = np.maximum(scale, magnitudes(tensor.array))
        growth = 1.0
    elif probes.has_extremes:
        return np.ones(got.shape, bool)
    else:
        arrays = [want, *(tensor.array for tensor in probes.floats)]
        scale = np.asarray(max(magnitudes(array).max(initial=1) for array in arrays))
        growth = np.sqrt(probes.terms(position))
    if not is_small:  # a step on the way may have overflowed
        explained |= is_float & (~np.isfinite(got) | (got == 0))
    error = _LENIENCE * step * scale * is_float + narrow.call.tolerance.absolute
    if not (explained | within(got, want, error)).all():
        error = growth * (error + _LENIENCE * wide.probes.movement(position, step))
    return np.asarray(explained | within(got, want, error))
