"""Who may use the record book: people and their roles, one-time links, sign-in and API tokens."""
