"""A chess academy's ratings, norms and titles, after the SCA's rules."""
