from django.urls import path

from rankbook.web.players import views

app_name = "players"
urlpatterns = [
    path("suggest/", views.suggest, name="suggest"),
    path("<int:pk>/", views.show, name="show"),
]
