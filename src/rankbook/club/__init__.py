"""The record book: Django models, and the operations on them."""
