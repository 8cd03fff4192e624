"""The stored format: immutable Parquet segments under one manifest."""
