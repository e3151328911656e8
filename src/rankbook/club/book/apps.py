from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class Book(AppConfig):
    name = "rankbook.club.book"
    label = "book"

    def ready(self) -> None:
        post_migrate.connect(_prepare, sender=self)


def _prepare(**_: Any) -> None:
    from rankbook.club.book.club import prepare

    prepare()
