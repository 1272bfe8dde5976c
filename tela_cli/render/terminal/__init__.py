"""Tables and lines for a terminal or a pipe."""
