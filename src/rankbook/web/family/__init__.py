"""A family's own page, and the organiser's pages that hand out its link."""
