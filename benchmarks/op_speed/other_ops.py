"""Workloads of the signal, random, quantization and strings groups."""

import base64

import numpy as np
from opwright import Array

from op_speed.inputs import IMAGES, SQUARE, complexes, i32, integers, normal, workload


def transforms(suffix: str, batch: int, *lengths: int) -> None:
    def spectrum() -> Array:
        return np.fft.rfftn(normal(batch, *lengths), axes=range(-len(lengths), 0))

    workload(f"FFT{suffix} IFFT{suffix}", lambda: [complexes(batch, *lengths)])
    workload(f"RFFT{suffix}", lambda: [normal(batch, *lengths), i32(*lengths)])
    workload(f"IRFFT{suffix}", lambda: [spectrum(), i32(*lengths)])


transforms("", 1024, 1024)
transforms("2D", 16, 256, 256)
transforms("3D", 4, 64, 64, 64)

SEED = i32(1, 2)
workload(
    "StatelessRandomNormal StatelessRandomUniform StatelessTruncatedNormal",
    lambda: [i32(*SQUARE), SEED],
)
workload(
    "StatelessRandomNormalV2 StatelessRandomUniformV2 StatelessTruncatedNormalV2",
    lambda: [i32(*SQUARE), np.array([7], np.uint64), np.array([0, 9], np.uint64), 1],
)
workload("StatelessRandomUniformInt", lambda: [i32(*SQUARE), SEED, 0, 1000])
workload("StatelessRandomGetKeyCounter", lambda: [SEED])


def off_level() -> Array:
    """Values that lie clear of the midpoints between levels 1/32 apart."""
    return (np.round(normal(*IMAGES) * 64) + 0.25) / 32


LOW, HIGH = np.float32(-4), np.float32(127 / 32)
workload("FakeQuantWithMinMaxArgs", lambda: [off_level()], min=float(LOW), max=float(HIGH))
workload("FakeQuantWithMinMaxVars", lambda: [off_level(), LOW, HIGH])
workload(
    "FakeQuantWithMinMaxVarsPerChannel", lambda: [off_level(), np.full(32, LOW), np.full(32, HIGH)]
)

STRINGS = 50_000
"""With 20 bytes in each, a million bytes."""


def phrases() -> Array:
    """Different phrases of a few words each."""
    alphabet = np.frombuffer(b"abcdefghijklmnopqrstuvwxyzABCDE0123     ", np.uint8)
    return alphabet[integers(len(alphabet), STRINGS, 20)].view("S20")[:, 0].astype(object)


workload("EncodeBase64 StringLength StringLower StringStrip StringUpper", lambda: [phrases()])
workload("DecodeBase64", lambda: [np.frompyfunc(base64.urlsafe_b64encode, 1, 1)(phrases())])
workload("DecodeRaw", lambda: [phrases()], out_type=np.int32)
workload("Substr", lambda: [phrases(), 2, 8])
workload("StringJoin", lambda: [[phrases(), phrases()]], separator=" ")
workload("ReduceJoin", lambda: [phrases().reshape(-1, 10), 1], separator=" ")
workload("StringSplitV2", lambda: [phrases(), b" "])
workload("StaticRegexFullMatch", lambda: [phrases()], pattern=r"[a-z]\w* .*")
workload("StaticRegexReplace", lambda: [phrases()], pattern=r"(\d+)", rewrite=r"<\1>")
workload("AsString", lambda: [normal(STRINGS)])
workload("StringToNumber", lambda: [normal(STRINGS).astype("S").astype(object)])
