"""Files of coefficients, as simulators and people write them."""
