"""Search by meaning: the vocabulary, the index of what each report states, queries, and the thesis's modes."""
