"""What is seen from outside: the pages that the owner has made public, and each family's link."""
