"""Challenge ladders in the record book, on the engine of `rankbook ladder`."""
