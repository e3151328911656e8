from django.urls import path

from rankbook.web.players import declaring, views

app_name = "players"
urlpatterns = [
    path("suggest/", views.suggest, name="suggest"),
    path("my-rank/", declaring.declare, name="declare"),
    path("<int:pk>/", views.show, name="show"),
]
