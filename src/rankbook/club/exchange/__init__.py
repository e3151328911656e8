"""Working with other schools and an association, through signed files."""
