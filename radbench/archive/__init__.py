"""Extraction of a whole archive: in batches, on several cores or a cluster, and resumed after an interruption."""
