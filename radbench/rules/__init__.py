"""The thesis's three ways of finding relations: templates, learned rules, and one SVM per rule structure."""
