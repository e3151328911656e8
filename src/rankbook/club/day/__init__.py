"""Only what a released migration imports. Events are in `rankbook.club.events`."""
