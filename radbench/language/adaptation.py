from radbench.language.lexicon import Root


def added_roots(files):  # type: ignore
    return []


def learn(pack, reports, roots, progress):  # type: ignore
    return {}
