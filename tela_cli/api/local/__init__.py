"""The embedded workspace: case files for git, SQLite for runs."""
