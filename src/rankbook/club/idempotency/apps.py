from importlib import import_module

from django.apps import AppConfig


class Idempotency(AppConfig):
    name = "rankbook.club.idempotency"
    label = "idempotency"

    def ready(self) -> None:
        import_module(f"{self.name}.answers")
