"""A warehouse whose segments lie on the workers of a Dask cluster. No method imports this."""
