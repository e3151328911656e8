"""Rating lists, and the rulebooks that they follow."""
