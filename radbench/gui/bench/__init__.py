"""The researcher's workspaces: Rules and Evaluation."""
