"""The researcher's bench without its widgets: questions about rules, choices of rules, and stored evaluation runs."""
