"""The gradient of Einsum, which is Einsum with the output and one input exchanged."""

from __future__ import annotations

from string import ascii_letters

from opwright import Gradients, Scope, gradient
from opwright.extend import ones_like, wanted_inputs
from opwright_ops.linalg import Einsum

from opwright_kernels.gradients.common.broadcasting import unbroadcast
from opwright_kernels.gradients.common.operands import conjugate
from opwright_kernels.gradients.linalg.matrices import Matrix
from opwright_kernels.linalg.einsum import REST, parse_equation

Term = tuple[Matrix, str]
"""An operand and its labels."""


@gradient(Einsum)
def einsum_gradient(scope: Scope, inputs: Einsum.Inputs, grad: Matrix) -> Gradients:
    labels, result = parse_equation(inputs.equation)
    *terms, output = _spelled_out([*zip(inputs.inputs, labels, strict=True), (grad, result)])
    found: list[Matrix | None] = [None] * len(terms)
    for index, wanted in enumerate(wanted_inputs()):
        if wanted:
            others = [(conjugate(scope, x), term) for x, term in terms[:index] + terms[index + 1 :]]
            found[index] = _gradient_of(scope, terms[index], [output, *others])
    return {"inputs": found}


def _spelled_out(terms: list[Term]) -> list[Term]:
    """Give letters to the axes of `...`, where static shapes show that none is broadcast."""
    rests = []
    for x, term in terms:
        if REST in term:
            if x.shape is None:
                return terms
            rests.append(x.shape[term.index(REST) :][: len(x.shape) - len(term) + 1])
    shared = [rest for rest in rests[:-1] if rest]
    if len(shared) > 1 and (shared[0] != shared[1] or None in shared[0]):
        return terms
    spare = "".join(sorted(set(ascii_letters).difference(*(term for _, term in terms))))
    return [
        (x, term.replace(REST, spare[: len(x.shape or ()) - len(term) + 1])) for x, term in terms
    ]


def _gradient_of(scope: Scope, wrt: Term, sources: list[Term]) -> Matrix:
    x, term = wrt
    present = "".join(labels for _, labels in sources)
    kept = "".join(label for label in dict.fromkeys(term) if label in present and label != REST)
    if REST in present:
        kept = REST + kept
        # With `...` in front, it broadcasts as usual. Only the shape of `like` is read.
        like = _einsum(scope, [wrt], kept)
        grad = unbroadcast(scope, _einsum(scope, sources, kept), like)
    else:
        grad = _einsum(scope, sources, kept)
    # Along an axis that was summed within `x` alone, the gradient is constant.
    ones = [] if set(term) <= set(kept) else [(ones_like(scope, x), term)]
    return _einsum(scope, [(grad, kept), *ones], term)


def _einsum(scope: Scope, terms: list[Term], result: str) -> Matrix:
    operands, labels = zip(*terms, strict=True)
    if labels == (result,) and len(set(result)) == len(result):
        return terms[0][0]
    return Einsum.create(scope, operands, f"{','.join(labels)}->{result}".replace(REST, "..."))
