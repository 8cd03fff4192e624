"""Reuse whose words have changed: from windows, to words, to sentences."""
