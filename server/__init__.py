"""The HTTP API and the pages: a skin on the public API. docs/server.md is its manual."""
