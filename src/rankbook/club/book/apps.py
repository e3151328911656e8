from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate
from django.utils.module_loading import autodiscover_modules

from rankbook.club.database import keep_only_if_writable


class Book(AppConfig):
    name = "rankbook.club.book"
    label = "book"

    def ready(self) -> None:
        import_module(f"{self.name}.matching.answers")
        autodiscover_modules("hooks")
        post_migrate.connect(_prepare, sender=self)
        connection_created.connect(keep_only_if_writable)


def _prepare(**_: Any) -> None:
    from rankbook.club.book.club import prepare

    prepare()
