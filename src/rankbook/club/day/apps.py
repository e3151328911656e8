from importlib import import_module

from django.apps import AppConfig


class TournamentDay(AppConfig):
    name = "rankbook.club.day"
    label = "day"

    def ready(self) -> None:
        import_module(f"{self.name}.hooks")
