"""Each method's kernels, and the DuckDB session in which they run as functions."""
