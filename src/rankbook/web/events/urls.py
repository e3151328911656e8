from django.urls import path

from rankbook.web.events import editing, views

app_name = "events"
urlpatterns = [
    path("", views.index, name="index"),
    path("new/", editing.create, name="create"),
    path("<int:pk>/", views.show, name="show"),
    path("<int:pk>/games/", views.games, name="games"),
    path("<int:pk>/players/<int:player>/", views.card, name="card"),
    path("<int:pk>/edit/", editing.edit, name="edit"),
    path("<int:pk>/delete/", editing.delete, name="delete"),
]
