"""Morphology, disambiguation and parsing. `pack` is the way in."""
