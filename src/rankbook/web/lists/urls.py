from django.urls import path

from rankbook.web.lists import editing, views

app_name = "lists"
urlpatterns = [
    path("", views.index, name="index"),
    path("new", editing.create, name="create"),  # with no slash, as a list may be called "new"
    path("<slug:slug>/", views.show, name="show"),
    path("<slug:slug>/edit/", editing.edit, name="edit"),
    path("<slug:slug>/rules/", editing.rules, name="rules"),
    path("<slug:slug>/delete/", editing.delete, name="delete"),
]
