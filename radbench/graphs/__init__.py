"""Conceptual graphs: their structure, their layout and their drawing, all without Qt."""
