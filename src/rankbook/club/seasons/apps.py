from importlib import import_module

from django.apps import AppConfig


class Seasons(AppConfig):
    name = "rankbook.club.seasons"
    label = "seasons"

    def ready(self) -> None:
        import_module(f"{self.name}.planning")
