"""Where a polynomial's coefficients lie in memory. Each map is indexed [bank, word, lane].

For a one-layer-short transform, the even coefficients fill words 0 ... D - 1 and the odd ones
the next D; what follows then counts within each half.
"""

import numpy as np

from pqntt._checks import Int64Array
from pqntt.models.cru._design import Design


def coefficient_layout(design: Design) -> Int64Array:
    """Word t of RAM0 holds coefficients tP ... tP + P - 1, and of RAM1 those n / 2 further on."""
    indices = np.arange(design.ring.n).reshape(2, -1, design.butterflies, design.halves)
    return indices.transpose(0, 3, 1, 2).reshape(2, -1, design.butterflies)


def ntt_layout(design: Design) -> Int64Array:
    """RAM0 holds the even outputs of the NTT and RAM1 the odd, both in order."""
    indices = np.arange(design.ring.n).reshape(-1, design.butterflies, 2, design.halves)
    return indices.transpose(2, 3, 0, 1).reshape(2, -1, design.butterflies)


def ram2_layout(design: Design) -> Int64Array:
    """Indexed [word, lane]: the words of `ntt_layout`, from RAM0 and RAM1 in turn."""
    return ntt_layout(design).swapaxes(0, 1).reshape(-1, design.butterflies)
