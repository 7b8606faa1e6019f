"""Structured findings from free-text radiology reports."""
