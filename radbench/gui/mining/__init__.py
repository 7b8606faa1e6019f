"""The mining workspace: tools that read the whole archive."""
