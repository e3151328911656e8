"""The pages that need no sign-in, each behind a key of one event: volunteers, the wall, families and sign-ups."""
