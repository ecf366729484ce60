bases:
  ComplexPart:
    extends: Inexact
    outputs: [{name: result, type: real(T)}]

ops:
  - name: Real
    extends: ComplexPart
    summary: Gives each element's real part.
    description: |
      >>> ops.real(np.complex64([1 + 2j, 3 + 4j])).numpy()
      array([1., 3.], dtype=float32)

  - name: Imag
    extends: ComplexPart
    summary: Gives each element's imaginary part, which is zero for a float.
    description: |
      >>> ops.imag(np.complex64([1 + 2j, 3 + 4j])).numpy()
      array([2., 4.], dtype=float32)

  - name: Complex
    extends: Binary
    summary: Makes complex numbers from real parts `lhs` and imaginary parts `rhs`.
    description: |
      >>> ops.complex([1.0, 3.0], [2.0, 4.0]).numpy()
      array([1.+2.j, 3.+4.j], dtype=complex64)
    outputs: [{name: result, type: complex(T)}]
    attrs: [{name: T, allowed: [float32, float64]}]

  - name: Convert
    extends: Unary
    summary: Gives each element another dtype.
    description: |
      Only zero becomes `False`. A complex number that becomes a float or an integer loses its
      imaginary part, and a float that becomes an integer loses its fraction.

      StableHLO leaves values that do not fit open. Here integers wrap around, floats stop at an
      integer dtype's limits, and NaN becomes the integer 0.

      >>> ops.convert([1, 2, 3], np.complex64).numpy()
      array([1.+0.j, 2.+0.j, 3.+0.j], dtype=complex64)
      >>> ops.convert([-1.9, 300.0, np.nan], np.int8).numpy().tolist()
      [-1, 127, 0]
    outputs: [{name: result, type: dtype}]
    attrs: [{name: dtype, type: type, allowed: element}]
