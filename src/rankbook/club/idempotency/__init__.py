"""The answers to requests that carried an idempotency key."""
