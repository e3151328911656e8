"""The organiser's path through an event: setting up, entries, rounds and closing."""
