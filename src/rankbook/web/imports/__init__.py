"""The import wizard, and past imports."""
