"""What every method runs on: snapshots, the DuckDB session, and the way a function gets into it."""
