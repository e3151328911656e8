"""Challenge ladders, as players and organisers use them."""
