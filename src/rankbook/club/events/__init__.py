"""Running an event in the hall: entries, rounds, results and closing, on top of the record book's events and games."""
