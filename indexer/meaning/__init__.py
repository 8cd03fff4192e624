"""The model of meaning: fetching and preparing it, and what it makes of words and sentences."""
