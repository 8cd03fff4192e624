"""Veljković's similarity of sentences, paragraphs and chapters."""
