"""The few layers that the phrase tagger and the relation scorer are made of, in plain numpy.

No deep-learning library loads quickly enough for one report, or goes on training a shipped model within a pause.
"""
