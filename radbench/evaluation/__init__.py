"""Scores, folds and agreement, as section 5.2 of the thesis defines them."""
