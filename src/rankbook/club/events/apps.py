from django.apps import AppConfig


class Events(AppConfig):
    name = "rankbook.club.events"
    label = "day"  # as released migrations and backups name it
