"""Exponents, symbols and formulas as plain text."""
