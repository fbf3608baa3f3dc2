"""What the rules of both languages mean. Each function takes the context, then the values a pattern names."""
