"""Letters to families: their link, a new certificate and what is due, by e-mail or to copy into a chat."""
