from importlib import import_module

from django.apps import AppConfig


class Lessons(AppConfig):
    name = "rankbook.club.lessons"
    label = "lessons"

    def ready(self) -> None:
        import_module(f"{self.name}.hooks")
