"""Long work, in processes that can be stopped at once and hold up no request."""
