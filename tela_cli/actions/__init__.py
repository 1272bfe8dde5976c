"""Steps that both workspaces share: read, let the domain decide, write."""
