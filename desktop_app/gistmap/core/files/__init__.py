"""Writing files safely, and decoding them."""
