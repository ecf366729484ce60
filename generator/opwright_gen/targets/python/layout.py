"""Where the generated package keeps each group and each op.

A group is a folder and an op is a private module in it. As no name from a definition starts with
`_`, a module can never hide a class, a method or a subgroup.
"""

from __future__ import annotations

from opwright_gen.files import portable_stems
from opwright_gen.model import Group, Op, OpSetDef
from opwright_gen.targets.python.names import class_name, snake_case

OP_SET_MODULE = "_opset"
DTYPES_MODULE = "_dtypes"
TYPES_MODULE = "_types"
FACADE_MODULE = "_facade"
_OWN_MODULES = (OP_SET_MODULE, DTYPES_MODULE, TYPES_MODULE, FACADE_MODULE)


class Layout:
    def __init__(self, op_set: OpSetDef) -> None:
        self.ops: dict[Group, list[Op]] = {group: [] for group in op_set.groups}
        self.children: dict[Group, list[Group]] = {group: [] for group in op_set.groups}
        self.folders: dict[Group, tuple[str, ...]] = {(): ()}
        """A group's path. A name that not every file system can hold becomes a private one."""
        self.modules: dict[str, str] = {}
        """By op name, the module in its group's folder."""
        for op in op_set.ops:
            self.ops[op.group].append(op)
        for group in filter(None, op_set.groups):
            self.children[group[:-1]].append(group)
        for group in op_set.groups:
            self._fill(group)

    def _fill(self, group: Group) -> None:
        names = [child[-1] for child in self.children[group]]
        unfit = [
            name for name, stem in zip(names, portable_stems(names), strict=True) if name != stem
        ]
        ops = self.ops[group]
        wanted = [f"_{snake_case(name)}" for name in (*unfit, *map(class_name, ops))]
        stems = iter(portable_stems(wanted, reserved=_OWN_MODULES))
        for name in names:
            self.folders[*group, name] = (
                *self.folders[group],
                next(stems) if name in unfit else name,
            )
        self.modules |= {op.name: stem for op, stem in zip(ops, stems, strict=True)}

    def path(self, group: Group, module: str) -> str:
        return "/".join([*self.folders[group], f"{module}.py"])
