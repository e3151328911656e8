from importlib import import_module

from django.apps import AppConfig


class Publishing(AppConfig):
    name = "rankbook.club.publishing"
    label = "publishing"

    def ready(self) -> None:
        import_module(f"{self.name}.hooks")
