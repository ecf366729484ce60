"""Fourier transforms: their gradients, which no recorded case has, and odd lengths and dtypes."""

import numpy as np
import pytest
from opwright import Eager, ShapeError
from opwright_ops import Ops, op_class

from tests.derivatives import MODES, check_gradients
from tests.ops.complex_values import as_real, through_complex

signal = Ops.create(Eager().scope).signal
LENGTHS = [("", [5]), ("", [4]), ("", [1]), ("2D", [3, 4]), ("3D", [2, 2, 3])]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("op", ["FFT", "IFFT", "FFT2D", "IFFT2D", "FFT3D", "IFFT3D"])
def test_gradients_of_complex_transforms(op, mode):
    check_gradients(through_complex(op_class(op).create), (2, 3, 2), mode=mode)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("suffix", "lengths"), LENGTHS)
def test_gradients_of_real_transforms_that_crop(suffix, lengths, mode):
    def forward(scope, x):
        y = op_class(f"RFFT{suffix}").create(scope, x, lengths, Tcomplex=np.complex128)
        return as_real(scope, y)

    def backward(scope, x):
        return op_class(f"IRFFT{suffix}").create(scope, x, lengths, Treal=np.float64)

    check_gradients(forward, (2, 3, 5), mode=mode)
    check_gradients(through_complex(backward), (2, 3, 3), mode=mode)


def test_the_precision_of_the_result_is_the_callers_choice():
    spectrum = signal.rfft(np.float32([1, 2, 3]), [3], Tcomplex=np.complex128)
    np.testing.assert_allclose(spectrum, np.fft.rfft([1, 2, 3]), strict=True)
    np.testing.assert_allclose(signal.irfft(spectrum, [3]), np.float32([1, 2, 3]), strict=True)


def test_a_length_of_zero_is_empty_and_a_negative_one_is_refused():
    assert signal.rfft([[1.0, 2.0]], [0]).shape == (1, 0)
    with pytest.raises(ShapeError, match="fft_length"):
        signal.rfft([1.0, 2.0], [-1])
