"""Creating and revoking API tokens."""
