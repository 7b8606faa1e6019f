"""Plain text: folding, tokens, sentences, sections and identifiers. Nothing here moves an offset."""
