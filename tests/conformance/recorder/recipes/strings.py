"""String ops. Tensors are object arrays of bytes, since NumPy's own string dtypes drop trailing
NULs.
"""

import base64
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tests.conformance.recorder.kit import (
    COMPLEX,
    INDICES,
    INTS,
    Arguments,
    Rand,
    bfloat16,
    recipe,
    refusal,
)

WORDS = [
    "",
    "a",
    "Hello, World",
    "MiXeD 123",
    "Élan café",
    "Привет",
    "日本語",
    "a😀b",
    " \tpadded \r\n",
    "\v\fx\x1c",
    "\xa0y\xa0",
]
PRINTABLE = [word.encode() for word in WORDS]
TEXT = [*PRINTABLE, b"nul\0Inside", b"Trailing\0\0", b"\0"]
BYTES = [*TEXT, b"\xff\xfeA\x80", b"\xfb\xff\xbf"]


def _tensor(values: Any) -> np.ndarray:
    return np.array(values, object)


def _strings(r: Rand, pool: Sequence[bytes], shape: Sequence[int] | None = None) -> np.ndarray:
    """A scalar, an empty tensor, the whole pool, or a sample of it."""
    if shape is None:
        if r.index in (0, 1, 2):
            return _tensor(list(pool))
        shape = {3: [], 4: [0, 2]}.get(r.index, r.shape(1, 3, low=2, high=3))
    return _tensor([r.pick(pool) for _ in range(math.prod(shape))]).reshape(shape)


def _separator(r: Rand) -> Arguments:
    return r.pick([{}, {"separator": ""}, {"separator": ", "}, {"separator": "→"}])


@recipe("StringLength", group="strings", count=9)
def _length(r: Rand) -> Arguments:
    attrs = r.cycle([{}, {"unit": "UTF8_CHAR"}, {"unit": "BYTE"}])
    return {"input": _strings(r, TEXT if attrs.get("unit") == "UTF8_CHAR" else BYTES)} | attrs


@recipe("StringLower StringUpper", group="strings", count=9)
def _change_case(r: Rand) -> Arguments:
    """No NULs with utf-8, where TensorFlow cuts the string short at the first."""
    attrs = r.cycle([{}, {"encoding": "utf-8"}, {"encoding": ""}])
    return {
        "input": _strings(r, [*PRINTABLE, "Straße".encode()] if attrs.get("encoding") else BYTES)
    } | attrs


@refusal("StringLower StringUpper")
def _unknown_encoding(r: Rand) -> Arguments:
    return {"input": _tensor([b"a"]), "encoding": "latin-1"}


@refusal("StringLength")
def _unknown_unit(r: Rand) -> Arguments:
    return {"input": _tensor([b"a"]), "unit": "CHAR"}


@recipe("StringStrip", group="strings", count=8)
def _strip(r: Rand) -> Arguments:
    return {"input": _strings(r, [*BYTES, b"  ", b" a\0 "])}


@recipe("StringJoin", group="strings")
def _join(r: Rand) -> Arguments:
    shape = [0] if r.index == 4 else r.shape(0, 2, high=3)
    return {
        "inputs": [
            _strings(r, BYTES, [] if r.flag(0.3) else shape) for _ in range(r.cycle([2, 3, 1]))
        ]
    } | _separator(r)


@refusal("StringJoin")
def _only_scalars_broadcast(r: Rand) -> Arguments:
    return {"inputs": [_strings(r, TEXT, [2, 3]), _strings(r, TEXT, [3])]}


@recipe("ReduceJoin", group="strings", count=20)
def _reduce_join(r: Rand) -> Arguments:
    """The order of the axes decides the order of the pieces."""
    shape = [2, 0] if r.index == 4 else r.shape(1, 3, low=2, high=3)
    axes = [axis - len(shape) * r.flag() for axis in r.rng.permutation(len(shape))]
    chosen = r.cycle([axes[:1], axes, axes[0], axes[:2], axes, []])
    attrs = _separator(r) | r.pick([{}, {"keep_dims": True}, {"keep_dims": False}])
    return {"inputs": _strings(r, BYTES, shape), "reduction_indices": np.int32(chosen)} | attrs


for _axes in ([2], [0, 0]):
    refusal("ReduceJoin")(
        lambda r, axes=_axes: {
            "inputs": _strings(r, TEXT, [2, 2]),
            "reduction_indices": np.int32(axes),
        }
    )


@recipe("StringSplitV2", group="strings", count=20)
def _split(r: Rand) -> Arguments:
    """Only where TensorFlow splits as Python's bytes.split does, as it documents."""
    sep, attrs = (
        r.cycle(["", ",", "<>", " ", "é"]),
        r.cycle([{}, {"maxsplit": 1}, {"maxsplit": -1}, {"maxsplit": 2}]),
    )
    pool = [
        *BYTES,
        b"1,2,,3,",
        b",",
        b"a<>b<><>c<",
        b"  a  b\tc\nd",
        b"x\0,y z\0",
        "ébène été".encode(),
    ]
    if not sep and attrs.get("maxsplit", -1) > 0:
        pool = [text.rstrip() for text in pool if len(text.split()) > attrs["maxsplit"]]
    return {
        "input": _strings(r, pool, [0 if r.index == 6 else r.int(6, 14)]),
        "sep": _tensor(sep.encode()),
    } | attrs


@refusal("StringSplitV2")
def _split_of_a_matrix(r: Rand) -> Arguments:
    return {"input": _strings(r, TEXT, [2, 2]), "sep": _tensor(b",")}


@recipe("Substr", group="strings", count=24)
def _substr(r: Rand) -> Arguments:
    attrs, dtype = r.cycle([{}, {"unit": "UTF8_CHAR"}, {"unit": "BYTE"}]), r.pick(INDICES)
    shape, cuts = r.cycle(
        [
            ([2, 3], []),
            ([4], [4]),
            ([], []),
            ([2, 3], [3]),
            ([2, 1], [2, 3]),
            ([], [3]),
            ([2, 3], [2, 3]),
        ]
    )
    pool = [
        text
        for text in (TEXT if attrs.get("unit") == "UTF8_CHAR" else BYTES)
        if len(text.decode(errors="replace")) >= 3
    ]
    return {
        "input": _strings(r, pool, shape),
        "pos": r.array(cuts, dtype, -3, 3),
        "len": r.array(cuts, dtype, 0, 6),
    } | attrs


for _pos, _len in ((4, 1), (-4, 1), ([0, 1], 1)):
    refusal("Substr")(
        lambda r, pos=_pos, n=_len: {
            "input": _tensor([b"abc", b"abcde"]),
            "pos": np.int32(pos),
            "len": np.int32(n),
        }
    )


# Regular expressions

SUBJECTS = [
    *TEXT,
    b"abc",
    b"abcabc",
    b"abc\n",
    b"ab",
    b"a.c",
    b"2024-01-31",
    b"one two  three",
    b"line\nbreak",
    "٣".encode(),
]


@recipe("StaticRegexFullMatch", group="strings", count=14)
def _full_match(r: Rand) -> Arguments:
    """A dot is one UTF-8 character, but \\d and \\w are ASCII only."""
    patterns = [
        "abc",
        "a|ab|abc",
        "...",
        ".*",
        "(?s).+",
        "",
        r"\d+(-\d\d)*",
        r"[\w ]+",
        "(?i)[a-z ,]+",
        "(abc){2}",
        r"a\.c",
        "a.b",
        "[^a]*",
        "abc$",
    ]
    return {
        "input": _strings(r, SUBJECTS, []) if r.index == 3 else _tensor(SUBJECTS),
        "pattern": r.cycle(patterns),
    }


@recipe("StaticRegexReplace", group="strings", count=22)
def _regex_replace(r: Rand) -> Arguments:
    """No pattern matches the empty string next to another match, where RE2 and Python differ."""
    pattern, rewrite = r.cycle(
        [
            ("a", "X"),
            ("[ \t]+", "_"),
            (r"(\d+)-(\d+)", r"\2/\1"),
            ("[a-c]+", r"<\0>"),
            (".", "?"),
            ("é", ""),
            ("^", ">"),
            (r"\w+", "ω"),
            ("(a)|(b)", r"[\1\2]"),
            ("b", r"\\"),
            ("a.*?c", "$1"),
        ]
    )
    attrs = r.pick([{}, {"replace_global": True}]) if r.index < 11 else {"replace_global": False}
    return {"input": _tensor(SUBJECTS), "pattern": pattern, "rewrite": rewrite} | attrs


for _pattern in ("(a", "[a", "*a"):
    refusal("StaticRegexFullMatch")(lambda r, p=_pattern: {"input": _tensor([b"a"]), "pattern": p})
    refusal("StaticRegexReplace")(
        lambda r, p=_pattern: {"input": _tensor([b"a"]), "pattern": p, "rewrite": ""}
    )


# Encodings


@recipe("EncodeBase64", group="strings", count=9)
def _encode_base64(r: Rand) -> Arguments:
    return {"input": _strings(r, [*BYTES, r.rng.bytes(70)])} | r.cycle(
        [{}, {"pad": True}, {"pad": False}]
    )


@recipe("DecodeBase64", group="strings", count=8)
def _decode_base64(r: Rand) -> Arguments:
    padded = [base64.urlsafe_b64encode(text) for text in BYTES]
    return {"input": _strings(r, padded if r.index % 2 else [text.rstrip(b"=") for text in padded])}


for _text in (b"+/+/", b"YWJjZ", b"YW Jj", b"YW!j"):
    refusal("DecodeBase64")(lambda r, text=_text: {"input": _tensor([text])})


@recipe("DecodeRaw", group="strings", count=26)
def _decode_raw(r: Rand) -> Arguments:
    dtype = r.cycle(
        (*INTS, np.uint16, np.float16, np.float32, np.float64, *COMPLEX, np.bool_, bfloat16)
    )
    attrs = r.pick([{}, {"little_endian": True}]) if r.index < 13 else {"little_endian": False}
    rows = r.array([4, r.int(1, 3)], dtype, -100, 100)
    rows[0, -1] = 0  # trailing NULs
    pool = [(row if r.index < 13 else row.byteswap()).tobytes() for row in rows]
    return {"bytes": _strings(r, pool, r.shape(0, 2, high=3)), "out_type": dtype} | attrs


for _texts in ([b"abcde"], [b"abcd", b"abcdefgh"]):
    refusal("DecodeRaw")(lambda r, texts=_texts: {"bytes": _tensor(texts), "out_type": np.int32})


# Numbers


@recipe("AsString", group="strings", count=32)
def _as_string(r: Rand) -> Arguments:
    """C's printf. Widths only for integers, float32 and float64: other dtypes ignore them."""
    widths = [
        {},
        {"width": 7},
        {"width": 9, "fill": "0"},
        {"width": 7, "fill": " "},
        {"width": 7, "fill": "-"},
        {"fill": "+"},
    ]
    styles = [{}, {"precision": 2}, {"precision": 0}, {"scientific": True}, {"shortest": True}]
    styles += [{"scientific": True, "precision": 1}, {"shortest": True, "precision": 3}]
    if r.index < 14:
        x = np.array(
            [*r.rng.uniform(-99, 99, 4), 0, 0.5, 2.5, -0.125, 1e-7, 1e10],
            r.cycle([np.float32, np.float64]),
        )
        return (
            {"input": x.reshape(2, 5)} | r.cycle(styles) | (r.pick(widths) if r.index >= 7 else {})
        )
    if r.index < 26:
        dtype = r.cycle((*INTS, np.uint32, np.uint64))
        x = np.array([np.iinfo(dtype).min, np.iinfo(dtype).max, 0, r.int(1, 99)], dtype)
        return {"input": x} | r.cycle(widths if x.dtype.kind == "i" else widths[:3])
    if r.index == 26:
        return {"input": np.float32([np.nan, np.inf, -np.inf, -0.0])}
    return {"input": r.array(r.shape(0, 2), r.cycle((np.bool_, np.float16, bfloat16, *COMPLEX)))}


for _dtype, _attrs in (
    (np.int32, {"precision": 2}),
    (np.int32, {"scientific": True}),
    (np.float32, {"scientific": True, "shortest": True}),
    (np.float32, {"width": 5, "fill": "ab"}),
):
    refusal("AsString")(
        lambda r, dtype=_dtype, attrs=_attrs: {"input": r.array([2], dtype)} | attrs
    )


@recipe("StringToNumber", group="strings", count=21)
def _to_number(r: Rand) -> Arguments:
    dtype = r.cycle([None, np.int64, np.float64, np.int32, np.float32, np.uint32, np.uint64])
    texts = ["0", "007", " 12 ", str(r.int(0, 999))]
    if np.dtype(dtype).kind == "f":
        texts += [
            "-1.5",
            "+5",
            ".5",
            "5.",
            "1e2",
            "-2.5E-3",
            "inf",
            "-inf",
            "nan",
            repr(r.rng.uniform(-99, 99)),
        ]
    else:
        texts += [str(np.iinfo(dtype).min), str(np.iinfo(dtype).max), str(np.iinfo(dtype).max - 1)]
    return {"string_tensor": _strings(r, [text.encode() for text in texts])} | (
        {"out_type": dtype} if dtype else {}
    )


for _dtype, _texts in (
    (np.float32, [b"", b"abc", b"1,5", b"1_000", b"1.5x"]),
    (np.int32, [b"1.0", b"1e3", b"1_000", b"2147483648"]),
    (np.uint32, [b"-1"]),
):
    for _text in _texts:
        refusal("StringToNumber")(
            lambda r, dtype=_dtype, text=_text: {
                "string_tensor": _tensor([b"1", text]),
                "out_type": dtype,
            }
        )
