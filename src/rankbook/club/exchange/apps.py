from importlib import import_module

from django.apps import AppConfig


class Exchange(AppConfig):
    name = "rankbook.club.exchange"
    label = "exchange"

    def ready(self) -> None:
        import_module(f"{self.name}.hooks")
