from django.urls import path

from rankbook.web.calculator import views

app_name = "calculator"
urlpatterns = [
    path("", views.players, name="index"),
    path("ranks/", views.ranks, name="ranks"),
]
