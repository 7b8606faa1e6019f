"""Causal sentences: dependency paths, their paraphrases in a corpus, and the sentences that match them."""
