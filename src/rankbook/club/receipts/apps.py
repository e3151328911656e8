from importlib import import_module

from django.apps import AppConfig


class Receipts(AppConfig):
    name = "rankbook.club.receipts"
    label = "receipts"

    def ready(self) -> None:
        import_module(f"{self.name}.keeping")
