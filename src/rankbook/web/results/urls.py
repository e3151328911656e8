from django.urls import path

from rankbook.web.results import correcting, log, views

app_name = "results"
urlpatterns = [
    path("", views.index, name="index"),
    path("new/", views.record, name="record"),
    path("<int:pk>/", correcting.game, name="game"),
    path("<int:pk>/change/", correcting.change, name="change"),
    path("<int:pk>/void/", correcting.void, name="void"),
    path("log/", log.index, name="log"),
    path("log/<int:pk>/undo/", log.undo, name="undo"),
]
