"""The site as files, with the family pages among them, and sending it to the school's web space."""
