from django.apps import AppConfig


class Lessons(AppConfig):
    name = "rankbook.club.lessons"
    label = "lessons"
