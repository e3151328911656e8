from django.apps import AppConfig


class Ladders(AppConfig):
    name = "rankbook.club.ladders"
    label = "ladders"
