"""Review, compare and gate LLM prompts, workflows and agents."""

__version__ = "0.1.0"
