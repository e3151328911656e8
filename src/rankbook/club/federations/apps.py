from importlib import import_module

from django.apps import AppConfig


class Federations(AppConfig):
    name = "rankbook.club.federations"
    label = "federations"

    def ready(self) -> None:
        import_module(f"{self.name}.hooks")
