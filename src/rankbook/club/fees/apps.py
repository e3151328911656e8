from importlib import import_module

from django.apps import AppConfig


class Fees(AppConfig):
    name = "rankbook.club.fees"
    label = "fees"

    def ready(self) -> None:
        import_module(f"{self.name}.hooks")
