"""Webhooks and e-mail. A message is stored in the transaction that it tells of, and sent at least once afterwards."""
