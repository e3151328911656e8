"""Webhooks and e-mail: the owner's pages, a person's own address, and a forgotten password."""
