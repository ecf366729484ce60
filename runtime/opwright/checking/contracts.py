"""Holds an op's input shapes to its contracts, and derives its output shapes from them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from opwright.errors import ShapeError
from opwright.shapes import Shape, Size, broadcast, compatible, merge
from opwright.spec.contracts import Axis, evaluate, parse_contract


class Claim(NamedTuple):
    """One input's shape, and the contract that it must keep."""

    label: str
    contract: str
    shape: Shape

    def __str__(self) -> str:
        return f'{self.label} has shape {self.shape} (contract "{self.contract}")'


class _Sighting(NamedTuple):
    """The sizes that one word of a contract stands for in one input or attr."""

    axis: Axis
    sizes: Shape
    source: object


class Bindings:
    """What the names in an op's contracts stand for, given its inputs and attrs."""

    def __init__(self, claims: Sequence[Claim], attrs: Mapping[str, Any]) -> None:
        self._attrs = attrs
        sightings = [sighting for claim in claims for sighting in _match(claim)]
        by_name: dict[str, list[_Sighting]] = {}
        for sighting in sightings:
            if sighting.axis.name:
                by_name.setdefault(sighting.axis.name, []).append(sighting)
        self._bound = {name: self._agree(name, seen) for name, seen in by_name.items()}
        self._sizes: dict[str, Size] = {k: v for k, v in attrs.items() if type(v) is int}
        self._sizes |= {name: sizes[0] for name, sizes in self._bound.items() if sizes}
        for axis, sizes, source in sightings:
            if axis.formula and not (axis.broadcast and sizes == (1,)):
                wanted = evaluate(axis.formula, self._sizes)
                if not compatible(sizes, (wanted,)):
                    raise ShapeError(f'{source}, but the axis "{axis.text}" must be {wanted}.')

    def shape(self, contract: str) -> Shape:
        """The static shape of an output with this contract."""
        shape: list[Size] = []
        for axis in parse_contract(contract):
            if axis.variadic:
                sizes = self._bound.get(axis.name, self._from_attr(axis)) if axis.name else None
                if sizes is None:
                    return None
                shape += sizes
            elif axis.formula:
                shape.append(evaluate(axis.formula, self._sizes))
            else:
                shape.append(self._sizes.get(axis.name or ""))
        if any(size is not None and size < 0 for size in shape):
            raise ShapeError(f'the output shape "{contract}" would be {tuple(shape)}.')
        return tuple(shape)

    def _from_attr(self, axis: Axis) -> Shape:
        value = self._attrs.get(axis.name or "")
        if axis.variadic:
            return value if isinstance(value, tuple) else None
        return (value,) if type(value) is int else None

    def _agree(self, name: str, seen: list[_Sighting]) -> Shape:
        if (given := self._from_attr(seen[0].axis)) is not None:
            seen = [_Sighting(Axis(name), given, f"{name} is {self._attrs[name]}"), *seen]
        exact: Shape = None
        stretched: Shape = ()
        for index, (axis, sizes, source) in enumerate(seen):
            try:
                if not axis.broadcast:
                    exact = merge(exact, sizes)
                elif sizes is not None:
                    stretched = broadcast(stretched, sizes)
                if exact is not None:
                    merge(exact, broadcast(exact, stretched))
            except ShapeError:
                others = " and ".join(dict.fromkeys(str(s.source) for s in seen[:index][:3]))
                verb = "broadcast" if axis.broadcast else "agree"
                raise ShapeError(f'{source}, but {others}; "{name}" must {verb}.') from None
        if all(sighting.axis.broadcast for sighting in seen):
            return None if any(sighting.sizes is None for sighting in seen) else stretched
        return merge(exact, broadcast(exact, stretched))


def _match(claim: Claim) -> list[_Sighting]:
    axes, shape = parse_contract(claim.contract), claim.shape
    if shape is None:
        return [_Sighting(axis, None if axis.variadic else (None,), claim) for axis in axes]
    fixed = sum(not axis.variadic for axis in axes)
    spare, flexible = len(shape) - fixed, fixed < len(axes)
    if spare < 0 or (spare and not flexible):
        raise ShapeError(f"{claim}, but its rank must be {'at least ' * flexible}{fixed}.")
    sightings, start = [], 0
    for axis in axes:
        end = start + (spare if axis.variadic else 1)
        sightings.append(_Sighting(axis, shape[start:end], claim))
        start = end
    return sightings
