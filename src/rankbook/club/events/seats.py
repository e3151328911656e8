"""A former name."""

from rankbook.club.events.pairings import PairingView

Seat = PairingView
