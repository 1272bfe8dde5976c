"""What a verdict, a score, a comparison and a gate mean. Pure, and standard library only."""
