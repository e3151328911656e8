from importlib import import_module

from django.apps import AppConfig


class Events(AppConfig):
    name = "rankbook.club.events"
    label = "day"  # as released migrations and backups name it

    def ready(self) -> None:
        import_module(f"{self.name}.hooks")
        import_module(f"{self.name}.raises")
