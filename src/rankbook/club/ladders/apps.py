from importlib import import_module

from django.apps import AppConfig


class Ladders(AppConfig):
    name = "rankbook.club.ladders"
    label = "ladders"

    def ready(self) -> None:
        import_module(f"{self.name}.hooks")
