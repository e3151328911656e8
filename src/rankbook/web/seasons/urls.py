from django.urls import path

from rankbook.web.seasons import views

app_name = "seasons"
urlpatterns = [
    path("", views.index, name="index"),
    path("new/", views.create, name="create"),
    path("<int:pk>/", views.show, name="show"),
    path("<int:pk>/table.pdf", views.sheet, name="sheet"),
    path("<int:pk>/edit/", views.edit, name="edit"),
    path("<int:pk>/prizes/", views.prizes, name="prizes"),
    path("<int:pk>/remove/", views.remove, name="remove"),
]
