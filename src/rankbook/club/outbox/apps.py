from importlib import import_module

from django.apps import AppConfig


class Outbox(AppConfig):
    name = "rankbook.club.outbox"
    label = "outbox"

    def ready(self) -> None:
        import_module(f"{self.name}.hooks")
