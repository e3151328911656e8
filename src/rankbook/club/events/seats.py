"""Former names, until their callers have moved to `pairings`."""

from rankbook.club.events.pairings import PairingView, released_pairings
from rankbook.tournament.draw import Draw

Seat, released_seats, draw_of = PairingView, released_pairings, Draw.of
