"""The reports workspace: the list, the text, the graph and the panels under the text."""
