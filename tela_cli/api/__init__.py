"""The workspace protocols and their two implementations."""
