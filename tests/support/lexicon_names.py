from inkreel.scenes.analysis.lexicon import load_lexicon


def names(kind: str, language: str = "en") -> list[str]:
    lexicon = load_lexicon(language)
    senses = [*lexicon.forms.values(), *lexicon.prefixes.values()]
    return sorted({sense.name for group in senses for sense in group if sense.kind == kind})
