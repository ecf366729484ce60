group: signal
shared:
  - &Tcomplex {name: Tcomplex, type: type, allowed: complex, default: complex64}
  - &Treal {name: Treal, type: type, allowed: [float32, float64], default: float32}
  - &signal {name: input, type: Tcomplex, doc: "The values to transform. Earlier axes are a batch."}
  - &transform {name: output, type: Tcomplex, doc: The transformed values.}
  - &complex_1d
    inputs: [{<<: *signal, shape: "*batch n"}]
    outputs: [{<<: *transform, shape: "*batch n"}]
    attrs: [*Tcomplex]
  - &complex_2d
    inputs: [{<<: *signal, shape: "*batch m n"}]
    outputs: [{<<: *transform, shape: "*batch m n"}]
    attrs: [*Tcomplex]
  - &complex_3d
    inputs: [{<<: *signal, shape: "*batch l m n"}]
    outputs: [{<<: *transform, shape: "*batch l m n"}]
    attrs: [*Tcomplex]
  - &real_signal {name: input, type: Treal, doc: "Real signals. What lies beyond `fft_length` is left out; too short a signal is refused."}
  - &half_spectrum {name: input, type: Tcomplex, doc: "Spectra with `n // 2 + 1` values along the last axis, where `n` is the last of `fft_length`. Any surplus is left out."}
  - &length {name: fft_length, type: int32, doc: The length of the real signal along each transformed axis.}
  - &from_real
    outputs:
      - {name: output, type: Tcomplex, doc: "The spectra. Along the last axis, they hold only the `n // 2 + 1` frequencies that are not negative."}
    attrs: [*Treal, {<<: *Tcomplex, doc: The dtype of the result.}]
  - &to_real
    outputs:
      - {name: output, type: Treal, doc: "The real signals, whose last sizes are `fft_length`."}
    attrs: [{<<: *Treal, doc: The dtype of the result.}, *Tcomplex]
ops:
  - <<: *complex_1d
    name: FFT
    summary: Computes the discrete Fourier transform along the last axis.
    description: |
      $y_k = \sum_j x_j e^{-2 \pi i jk / n}$, with no scaling.

      >>> ops.signal.fft(np.array([1, 2], np.complex64)).numpy()
      array([ 3.+0.j, -1.+0.j], dtype=complex64)
  - <<: *complex_1d
    name: IFFT
    summary: Computes the inverse discrete Fourier transform along the last axis.
    description: |
      $x_j = \frac{1}{n} \sum_k y_k e^{2 \pi i jk / n}$, which undoes `FFT`.

      >>> ops.signal.ifft(np.array([3, -1], np.complex64)).numpy()
      array([1.+0.j, 2.+0.j], dtype=complex64)
  - <<: *complex_2d
    name: FFT2D
    summary: Computes the discrete Fourier transform over the last two axes.
    description: The same as `FFT` along each of them in turn.
  - <<: *complex_2d
    name: IFFT2D
    summary: Computes the inverse discrete Fourier transform over the last two axes.
    description: It undoes `FFT2D`, so it divides by the number of values in those axes.
  - <<: *complex_3d
    name: FFT3D
    summary: Computes the discrete Fourier transform over the last three axes.
    description: The same as `FFT` along each of them in turn.
  - <<: *complex_3d
    name: IFFT3D
    summary: Computes the inverse discrete Fourier transform over the last three axes.
    description: It undoes `FFT3D`, so it divides by the number of values in those axes.

  - <<: *from_real
    name: RFFT
    summary: Computes the Fourier transform of real signals along the last axis.
    description: |
      The other half of what `FFT` would give is the conjugate of this one, so it is left out.

      >>> ops.signal.rfft([1.0, 2.0, 1.0, 2.0], [4]).numpy().real
      array([ 6.,  0., -2.], dtype=float32)
    inputs: [{<<: *real_signal, shape: "... _"}, {<<: *length, shape: "1"}]
  - <<: *to_real
    name: IRFFT
    summary: Recovers real signals from their half spectra along the last axis.
    description: |
      It undoes `RFFT`. Signals of length `2 * k` and `2 * k + 1` have equally long spectra, so the
      length has to be given.

      >>> ops.signal.irfft(np.array([6, 0, -2], np.complex64), [4]).numpy()
      array([1., 2., 1., 2.], dtype=float32)
    inputs: [{<<: *half_spectrum, shape: "... _"}, {<<: *length, shape: "1"}]
  - <<: *from_real
    name: RFFT2D
    summary: Computes the Fourier transform of real signals over the last two axes.
    description: The same as `RFFT` along the last axis, then `FFT` along the one before it.
    inputs: [{<<: *real_signal, shape: "... _ _"}, {<<: *length, shape: "2"}]
  - <<: *to_real
    name: IRFFT2D
    summary: Recovers real signals from their half spectra over the last two axes.
    description: It undoes `RFFT2D`.
    inputs: [{<<: *half_spectrum, shape: "... _ _"}, {<<: *length, shape: "2"}]
  - <<: *from_real
    name: RFFT3D
    summary: Computes the Fourier transform of real signals over the last three axes.
    description: The same as `RFFT` along the last axis, then `FFT` along the two before it.
    inputs: [{<<: *real_signal, shape: "... _ _ _"}, {<<: *length, shape: "3"}]
  - <<: *to_real
    name: IRFFT3D
    summary: Recovers real signals from their half spectra over the last three axes.
    description: It undoes `RFFT3D`.
    inputs: [{<<: *half_spectrum, shape: "... _ _ _"}, {<<: *length, shape: "3"}]
