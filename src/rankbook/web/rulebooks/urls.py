from django.urls import path

from rankbook.web.rulebooks import views

app_name = "rulebooks"
urlpatterns = [
    path("", views.index, name="index"),
    path("certificates/", views.edit, name="certificates"),
    path("lists/<slug:slug>/", views.edit, name="list"),
]
