"""Events, with their cross tables and games."""
