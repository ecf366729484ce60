"""Small random changes to an attr's value or a shape, which stay within its type and limits."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from random import Random
from typing import Any

from opwright.spec import AttrDef, AttrType, ListType, StructLiteral, StructType

from opwright_testing.attrs import AttrDraws, default_of
from opwright_testing.draws import Draws, Style
from opwright_testing.recipes import LEFT_OUT

_LONGEST_LIST = 8


def numbers_in(value: Any) -> Iterator[int]:
    """The integers in a value, however deep."""
    if type(value) is int:
        yield value
    elif isinstance(value, tuple | StructLiteral):
        for item in value if isinstance(value, tuple) else vars(value).values():
            yield from numbers_in(item)


class Mutations:
    def __init__(self, random: Random, largest: int) -> None:
        """No number grows past `largest`, or a search could drift to calls that fill the memory."""
        self._random, self._largest = random, largest
        draws = Draws(random, Style())
        self._fresh = AttrDraws(draws, draws.shape)
        self._fields: Collection[str] = ()
        self._hints: Sequence[Any] = ()
        self._is_bold = False

    def of(
        self, attr: AttrDef, value: Any, fields: Collection[str], hints: Sequence[Any], bold: bool
    ) -> Any:
        """Another value, or the same one if the change broke a limit.

        Args:
            fields: Those of a struct that are worth changing, and `len` if an inner length is.
            hints: Values from which to borrow numbers, lengths and lists.
            bold: Whether to try negative numbers, which few kernels expect unless they say so.
        """
        self._fields, self._hints, self._is_bold = fields, hints, bold
        if value is LEFT_OUT:
            value = default_of(attr)
        changed = self._fresh.value(attr) if value is None else self._any(attr, attr.type, value)
        return value if attr.violation(changed) else changed

    def with_number(self, sizes: Any, number: int) -> Any:
        """A size, or a list of them, with this one in some place."""
        if isinstance(sizes, int):
            return number
        return _replaced(sizes, self._random.randrange(len(sizes)), number)

    def _any(self, attr: AttrDef, value_type: AttrType, value: Any) -> Any:
        if value_type == "shape":
            attr, value_type = AttrDef("", ListType("int"), minimum=1), ListType("int")
        if isinstance(value_type, ListType):
            return self._list(attr, value_type, tuple(value))
        if isinstance(value_type, StructType):
            fields = [field for field in value_type.fields if field.name in self._fields]
            field = self._random.choice(fields or value_type.fields)
            held = getattr(value, field.name)
            new = self._fresh.value(field) if held is None else self._any(field, field.type, held)
            return StructLiteral(**vars(value) | {field.name: new})
        if value_type == "int" and not attr.choices and value is not None:
            return self._integer(attr, value)
        return self._fresh.item(attr, value_type)

    def _integer(self, attr: AttrDef, value: int) -> int:
        pick = self._random.choice
        seen = [*numbers_in(tuple(self._hints)), *self._lengths()] or [1]
        near = [value - 1, value + 1, value * pick([2, 3]), value // 2]
        small = self._random.randint(0, 4)
        number = pick([pick(near), small, small, pick(seen), pick(seen), pick(seen) * pick(seen)])
        number = pick([number, -number, -1]) if self._is_bold and attr.minimum is None else number
        is_wild = abs(number) > max(self._largest, abs(value)) or (
            number < min(value, 0) and not self._is_bold
        )
        return value if is_wild else number

    def _lengths(self) -> list[int]:
        return [len(hint) for hint in self._hints if isinstance(hint, tuple)]

    def _list(self, attr: AttrDef, list_type: ListType, items: tuple[Any, ...]) -> tuple[Any, ...]:
        random = self._random
        at = random.randrange(len(items) or 1)
        move = random.choice(["change"] * 4 + ["insert", "remove", "resize", "order"])
        keeps_length = list_type != attr.type and not (self._is_bold or "len" in self._fields)
        if items and (move == "change" or keeps_length):
            return _replaced(items, at, self._any(attr, list_type.item, items[at]))
        if move == "remove" and items:
            return items[:at] + items[at + 1 :]
        length = random.choice([len(items), *self._lengths()])
        if move == "order" and list_type.item == "int":
            lists = [h for h in self._hints if isinstance(h, tuple) and h == tuple(numbers_in(h))]
            orders = [sorted(items), random.sample(items, len(items)), *lists]
            return tuple(random.choice([*orders, random.sample(range(length), length)]))
        length = min(length if move == "resize" else len(items) + 1, _LONGEST_LIST)
        more = tuple(self._fresh.item(attr, list_type.item) for _ in range(length - len(items)))
        at = random.randint(0, len(items))
        return (items[:at] + more + items[at:])[:length]


def _replaced(items: tuple[Any, ...], at: int, item: Any) -> tuple[Any, ...]:
    return (*items[:at], item, *items[at + 1 :])
