"""Turns one ONNX schema into a definition.

ONNX leaves three things to inference code that a definition has to declare: the length of a
variadic argument, the dtypes of a mixed one, and the dtype of an output that no input shares.
Each becomes an attr.
"""

from __future__ import annotations

import inspect
import re
from typing import Any, TypeAlias

from opwright_gen.importers.draft import Entry, ImportReport, identifier, unused, without_blanks
from opwright_gen.importers.onnx import types
from opwright_gen.importers.prose import split_summary, tidy

Schema: TypeAlias = Any
Parameter: TypeAlias = Any

DEFAULT_DOMAIN = "ai.onnx"
_DOCS_URL = "https://github.com/onnx/onnx/blob/main/docs/"

# Int attrs that hold the `TensorProto.DataType` of an output.
_DTYPE_ATTRS = ("to", "dtype", "output_dtype", "output_datatype", "output_type", "stash_type")
# What the ops' docs say of a dtype that is not given. The schemas do not record it.
_DOCUMENTED: dict[tuple[str, str], Entry] = {
    ("Bernoulli", "dtype"): {"default_from": "T1"},
    ("Constant", "T"): {"default_from": "value"},
    ("ConstantOfShape", "T2"): {"default_from": "value"},
    ("ConstantOfShape", "value"): {"default": {"dtype": "float32", "shape": [1], "values": [0.0]}},
    ("DequantizeLinear", "output_dtype"): {"default_from": "T2"},
    ("EyeLike", "dtype"): {"default_from": "T1"},
    ("LinearAttention", "S"): {"default_from": "T"},
    ("QuantizeLinear", "T2"): {"default": "uint8"},
    ("QuantizeLinear", "T3"): {"default": "uint8"},
    ("QuantizeLinear", "output_dtype"): {"default_from": "T3"},
    ("RandomNormalLike", "dtype"): {"default_from": "T1"},
    ("RandomUniformLike", "dtype"): {"default_from": "T1"},
}


def convert_schema(schema: Schema, report: ImportReport) -> Entry:
    return _Conversion(schema, report).entry()


def _doc(text: str | None) -> str:
    return re.sub(r"\]\((?=[\w./]+\.md\b)", f"]({_DOCS_URL}", tidy(inspect.cleandoc(text or "")))


class _Conversion:
    def __init__(self, schema: Schema, report: ImportReport) -> None:
        self.schema = schema
        self.report = report
        self.constraints = {c.type_param_str: c for c in schema.type_constraints}
        self.attrs: dict[str, Entry] = {
            name: self._attr(schema.attributes[name]) for name in sorted(schema.attributes)
        }
        self.taken = {*self.attrs, *(parameter.name for parameter in schema.inputs)}
        self.type_attrs: dict[str, str] = {}
        """For each type variable that is in use, the attr that holds it."""

    def entry(self) -> Entry:
        schema = self.schema
        inputs = self._args(schema.inputs, is_input=True)
        outputs = self._args(schema.outputs, is_input=False)
        self._add_documented_defaults(outputs)
        summary, description = split_summary(_doc(schema.doc))
        traits = [f"domain={schema.domain or DEFAULT_DOMAIN}"]
        if schema.support_level.name == "EXPERIMENTAL":
            traits.append("experimental")
        if schema.non_deterministic:
            traits.append("non_deterministic")
        entry = without_blanks(
            name=schema.name,
            summary=summary,
            description=description,
            since=str(schema.since_version),
            deprecated=schema.deprecated and f"ONNX deprecated it in opset {schema.since_version}.",
            stateful=schema.non_deterministic and "seed" in self.attrs,
            traits=traits,
            inputs=inputs,
            outputs=outputs,
            attrs=[_doc_last(attr) for attr in self.attrs.values()],
        )
        if all(p.differentiation_category.name == "NonDifferentiable" for p in schema.outputs):
            entry["differentiable"] = False
        return entry

    def _note(self, heading: str, detail: str) -> None:
        self.report.add(heading, f"{self.schema.name}.{detail}")

    def _attr(self, attribute: Any) -> Entry:
        onnx_kind = attribute.type.name
        item_kind = onnx_kind.removesuffix("S")
        kind = types.ATTR_KINDS.get(item_kind)
        if kind is None:
            kind = types.NEAREST_ATTR_KINDS[item_kind]
            self._note("Attrs given the nearest type", f"{attribute.name}: {item_kind} as {kind}")
        attr = {"name": attribute.name, "type": kind if item_kind == onnx_kind else f"list[{kind}]"}
        default = types.attr_value(attribute.default_value)
        if default is not None:
            attr["default"] = default
        elif not attribute.required:
            attr["optional"] = True
            if attribute.default_value.type:
                self._note("Defaults that a definition cannot hold", attribute.name)
        return attr | without_blanks(doc=_doc(attribute.description))

    def _add_attr(self, name: str, **fields: object) -> str:
        name = unused(identifier(name), self.taken)
        self.taken.add(name)
        self.attrs[name] = {"name": name, **fields}
        return name

    def _args(self, parameters: list[Parameter], *, is_input: bool) -> list[Entry]:
        args: dict[str, Entry] = {}
        for parameter in parameters:
            name = identifier(parameter.name)
            if is_input and name in self.schema.attributes:
                name = unused(f"{name}_input", self.taken)
            name = unused(name, args)
            if name != parameter.name:
                self._note("Renamed inputs and outputs", f"{parameter.name} is now {name}")
            args[name] = self._arg(name, parameter, is_input)
        return list(args.values())

    def _arg(self, name: str, parameter: Parameter, is_input: bool) -> Entry:
        constraint = self.constraints.get(parameter.type_str)
        choices = list(constraint.allowed_type_strs) if constraint else [parameter.type_str]
        dtypes = self._dtypes(name, choices)
        is_variadic = parameter.option.name == "Variadic"
        count = None
        if len(dtypes) == 1:
            arg_type = dtypes[0]
        elif is_variadic and not parameter.is_homogeneous:
            arg_type = self._mixed_types(name, parameter.min_arity, dtypes, is_input)
        else:
            arg_type = self._type_attr(constraint, dtypes, is_input)
        if is_variadic and (len(dtypes) == 1 or parameter.is_homogeneous):
            count = self._count(name, parameter.min_arity, is_input)
        return without_blanks(
            name=name,
            type=arg_type,
            count=count,
            optional=parameter.option.name == "Optional",
            doc=_doc(parameter.description) + _containers_doc(choices),
        )

    def _dtypes(self, name: str, choices: list[str]) -> list[str]:
        if any(map(types.is_container, choices)):
            self._note("Containers whose item types are not checked", name)
        if unknown := [choice for choice in choices if not types.dtype_of(choice)]:
            self._note("Types with no dtype, read as variant", f"{name}: {', '.join(unknown)}")
        return list(dict.fromkeys(types.dtype_of(choice) or "variant" for choice in choices))

    def _count(self, name: str, minimum: int, is_input: bool) -> str:
        count = f"num_{name}"
        if count in self.attrs:
            self.attrs[count].pop("optional", None)
            self.attrs[count]["minimum"] = minimum
        else:
            count = self._add_attr(count, type="int", minimum=minimum, doc=f"Length of `{name}`.")
        if not is_input:
            self._note("Attrs that callers pass for what ONNX infers", count)
        return count

    def _mixed_types(self, name: str, minimum: int, dtypes: list[str], is_input: bool) -> str:
        fields = without_blanks(type="list[type]", allowed=dtypes, min_length=minimum)
        attr = self._add_attr(f"{name}_types", **fields, doc=f"Dtype of each item of `{name}`.")
        if not is_input:
            self._note("Attrs that callers pass for what ONNX infers", attr)
        return attr

    def _type_attr(self, constraint: Any, dtypes: list[str], is_input: bool) -> str:
        variable = constraint.type_param_str
        if not is_input and (selector := self._selector(variable, dtypes)):
            return selector
        if variable not in self.type_attrs:
            self.type_attrs[variable] = name = self._add_attr(
                # Inputs and type variables have a namespace each in ONNX, and share one here.
                f"{variable}_type" if variable in self.taken else variable,
                **without_blanks(type="type", allowed=dtypes, doc=_doc(constraint.description)),
            )
            if name != variable:
                self._note("Renamed type variables", f"{variable} is now {name}")
            if not is_input and (self.schema.name, name) not in _DOCUMENTED:
                self._note("Attrs that callers pass for what ONNX infers", name)
        return self.type_attrs[variable]

    def _selector(self, variable: str, dtypes: list[str]) -> str | None:
        """The attr that chooses an output's dtype, made into a `type` attr, if there is one."""
        name = next((name for name in _DTYPE_ATTRS if name in self.schema.attributes), None)
        required = (p.type_str for p in self.schema.inputs if p.option.name != "Optional")
        if name is None or variable in required:
            return None
        attr = self.attrs[name]
        if attr["type"] != "type":
            self._note("Dtype numbers that became dtypes", name)
            number = attr.pop("default", 0)
            attr.pop("optional", None)
            attr |= without_blanks(
                type="type", default=types.dtype_numbered(number), allowed=dtypes
            )
        return name

    def _add_documented_defaults(self, outputs: list[Entry]) -> None:
        if self.schema.domain:
            return
        for name, attr in self.attrs.items():
            fields = _DOCUMENTED.get((self.schema.name, name), {})
            # Type variables are renumbered between versions, so one may now belong to an input.
            if attr["type"] == "type" and all(output["type"] != name for output in outputs):
                sources = (other.get("default_from") for other in self.attrs.values())
                if name not in sources:
                    continue
            if fields and fields.get("default_from", name) in self.attrs:
                attr.pop("optional", None)
                attr |= fields


def _doc_last(attr: Entry) -> Entry:
    return dict(sorted(attr.items(), key=lambda item: item[0] == "doc"))


def _containers_doc(choices: list[str]) -> str:
    """The dtype of a container does not say what it holds, so its doc does."""
    containers = [choice for choice in choices if types.is_container(choice)]
    if not containers:
        return ""
    by_nesting: dict[str, list[str]] = {}
    for choice in containers:
        item = re.search(r"(\w+)\)+$", choice)
        assert item is not None
        nesting = f"{choice[: item.start(1)]}...{choice[item.end(1) :]}"
        by_nesting.setdefault(nesting, []).append(item[1])
    kinds = (f"`{nesting}` of {', '.join(items)}" for nesting, items in by_nesting.items())
    return f"\n\nONNX allows these containers: {'; '.join(kinds)}."
