from importlib import import_module

from django.apps import AppConfig


class Awards(AppConfig):
    name = "rankbook.club.awards"
    label = "awards"

    def ready(self) -> None:
        import_module(f"{self.name}.hooks")
