"""Entropy, divergence, keywords and concepts."""
