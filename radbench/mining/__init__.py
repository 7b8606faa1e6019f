"""What can be mined from reports: terms, causal sentences, roles and concept codes."""
