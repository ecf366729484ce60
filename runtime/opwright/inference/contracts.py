"""Holds an op's input shapes to its contracts, and derives its output shapes from them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from opwright.errors import ShapeError
from opwright.shapes import Shape, Size, broadcast, compatible, merge
from opwright.spec.contracts import ITEM, Axis, parse_contract
from opwright.spec.evaluation import InputShapes, evaluate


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

    def __init__(
        self, claims: Sequence[Claim], attrs: Mapping[str, Any], inputs: InputShapes
    ) -> None:
        self._attrs, self._inputs = attrs, inputs
        sightings = [sighting for claim in claims for sighting in _match(claim)]
        by_name: dict[str, list[_Sighting]] = {}
        for sighting in sightings:
            if sighting.axis.name:
                by_name.setdefault(sighting.axis.name, []).append(sighting)
        self._bound = {name: self._agree(name, seen) for name, seen in by_name.items()}
        self.values = dict(attrs)
        """The attrs and axes, as expressions read them."""
        for name, sizes in self._bound.items():
            self.values[name] = sizes if by_name[name][0].axis.variadic else sizes and sizes[0]
        for axis, sizes, source in sightings:
            if axis.formula:
                wanted = evaluate(axis.formula, self.values, inputs)
                if not _fits(sizes, wanted if axis.variadic else (wanted,), axis.broadcast):
                    raise ShapeError(f'{source}, but the axis "{axis.text}" must be {wanted}.')

    def shape(self, contract: str, item: int | None = None) -> Shape:
        """The static shape of an output with this contract, at position `item` of its list."""
        values = self.values if ITEM in self._inputs else {ITEM: item} | self.values
        shape: list[Size] = []
        for axis in parse_contract(contract):
            if axis.formula:
                value = evaluate(axis.formula, values, self._inputs)
                sizes = value if axis.variadic else (value,)
            else:
                sizes = self._bound.get(axis.name or "", self._from_attr(axis))
            if sizes is None and axis.variadic:
                return None
            shape += (None,) if sizes is None else sizes
        if any(size is not None and size < 0 for size in shape):
            contract = " ".join(contract.split())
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


def _fits(sizes: Shape, wanted: Shape, may_broadcast: bool) -> bool:
    if not may_broadcast or sizes is None or wanted is None:
        return compatible(sizes, wanted)
    stretchable = tuple(None if size == 1 else size for size in sizes)
    return compatible((None,) * (len(wanted) - len(sizes)) + stretchable, wanted)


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
