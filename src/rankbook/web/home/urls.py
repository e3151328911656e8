from django.urls import path

from rankbook.web.home import views

app_name = "home"
urlpatterns = [
    path("", views.index, name="index"),
    path("waiting/", views.waiting, name="waiting"),
    path("search/", views.search, name="search"),
    path("healthz", views.health, name="health"),
]
