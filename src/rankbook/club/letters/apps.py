from importlib import import_module

from django.apps import AppConfig


class Letters(AppConfig):
    name = "rankbook.club.letters"
    label = "letters"

    def ready(self) -> None:
        import_module(f"{self.name}.sending")
