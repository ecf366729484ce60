"""Fourier transforms over the last one, two or three axes."""

import numpy as np

from tests.conformance.recorder.kit import COMPLEX, Arguments, Rand, recipe, refusal


def _batch(r: Rand) -> list[int]:
    return [0] if r.index == 7 else r.shape(0, 2, high=2)


def _register(rank: int, suffix: str) -> None:
    def lengths(r: Rand) -> list[int]:
        return [r.int(1, {1: 16, 2: 6, 3: 3}[rank]) for _ in range(rank)]

    def surplus(r: Rand) -> list[int]:
        """Input beyond what `fft_length` needs, which is cropped."""
        return [r.int(0, 1) + (rank == 1) if r.index % 3 == 2 else 0 for _ in range(rank)]

    @recipe(f"FFT{suffix} IFFT{suffix}", group="signal", count=10)
    def complex_to_complex(r: Rand) -> Arguments:
        return {"input": r.array(_batch(r) + lengths(r), r.cycle(COMPLEX))}

    @recipe(f"RFFT{suffix}", group="signal", count=14)
    def real_to_complex(r: Rand) -> Arguments:
        length = lengths(r)
        dtype, attrs = r.cycle(
            [
                (np.float32, r.pick([{}, {"Tcomplex": np.complex64}])),
                (np.float64, {"Tcomplex": np.complex128}),
            ]
        )
        return {
            "input": r.array([*_batch(r), *np.add(length, surplus(r))], dtype),
            "fft_length": np.int32(length),
        } | attrs

    @recipe(f"IRFFT{suffix}", group="signal", count=14)
    def complex_to_real(r: Rand) -> Arguments:
        """The spectrum of a real signal, of odd or even length."""
        batch, length = _batch(r), lengths(r)
        dtype, attrs = r.cycle(
            [
                (np.complex64, r.pick([{}, {"Treal": np.float32}])),
                (np.complex128, {"Treal": np.float64}),
            ]
        )
        spectrum = np.fft.rfftn(r.array(batch + length, np.float64), axes=range(-rank, 0))
        spectrum = np.pad(
            spectrum, [(0, n) for n in [0] * len(batch) + surplus(r)], constant_values=5
        )
        return {"input": spectrum.astype(dtype), "fft_length": np.int32(length)} | attrs

    for shape, dtype in (([4] * rank, np.float32), ([4] * (rank - 1), np.complex64)):
        refusal(f"FFT{suffix} IFFT{suffix}")(
            lambda r, shape=shape, dtype=dtype: {"input": r.array(shape, dtype)}
        )

    for op, dtype in ((f"RFFT{suffix}", np.float32), (f"IRFFT{suffix}", np.complex64)):
        for length in ([8] * rank, [2] * (rank + 1)):  # the ops do not pad, though NumPy does
            refusal(op)(
                lambda r, dtype=dtype, n=length: {
                    "input": r.array([3] * rank, dtype),
                    "fft_length": np.int32(n),
                }
            )


_register(1, "")
_register(2, "2D")
_register(3, "3D")
