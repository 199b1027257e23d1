"""Runs kernels on software drivers and compares the results with a reference."""
