from rankbook.club.events.models import new_key

__all__ = ["new_key"]
