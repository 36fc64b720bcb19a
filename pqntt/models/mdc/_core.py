"""An NTT or INTT core: a chain of blocks, with a processing element for each stage."""

from pqntt.models.mdc._blocks import Arithmetic, Bf2, Bf4, Block, Commutator, Halver, Scaler
from pqntt.rings import Ring
from pqntt.rings.numbers import powers

# The power of the twiddle on each stream but the first.
_EXPONENTS = {2: (1,), 4: (2, 1, 3)}


def core(name: str, ring: Ring, radix: int, inverse: bool, parts: Arithmetic) -> list[Block]:
    """The NTT takes coefficient t + j n / radix on stream j. The INTT is its mirror image.

    A negacyclic NTT scales by powers of the root, then decimates in frequency. A transform that is
    a layer short is two of half the length, on the even and on the odd coefficients. A cyclic one
    has no scaling, so its inverse halves in every stage.
    """
    n, q, d, words = ring.n, ring.q, ring.base_degree, ring.n // radix
    order = 1 << ring.layers + (not ring.cyclic)
    roots = powers(pow(ring.root or 1, -1 if inverse else 1, q), order, q)
    blocks: list[Block] = []
    if not ring.cyclic:
        factor = pow(n // d, -1, q) if inverse else 1
        table = [
            [roots[(t + j * words) // d] * factor % q for j in range(radix)] for t in range(words)
        ]
        blocks.append(Scaler(f"{name}.scale", parts, table, first=0))
    size, stage = n, 0
    while size > d:
        stage += 1
        pe, own = f"{name}.pe{stage}", min(radix, size // d)  # a last layer may be left over
        if ring.cyclic and inverse:
            blocks.append(Halver(f"{pe}_halve", parts, times=own // 2))
        fourth_root = roots[order // 4]
        blocks.append(
            Bf2(f"{pe}_bf", parts) if own == 2 else Bf4(f"{pe}_bf", parts, fourth_root, inverse)
        )
        step, size = order * d // size, size // own
        if size > d:  # the last stage's twiddles are all 1
            table = [[roots[step * (k // d) * e] for e in _EXPONENTS[radix]] for k in range(size)]
            blocks.append(Scaler(f"{pe}_twiddle", parts, table, first=1))
            blocks.append(Commutator(f"{pe}_commutator", radix, size // radix))
    return blocks[::-1] if inverse else blocks
