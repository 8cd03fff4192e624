"""Kernels are compiled once, side by side, and kept."""
