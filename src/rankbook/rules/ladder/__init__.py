"""Challenge ladders, after those of the Online Go Server."""
