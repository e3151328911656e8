from django.urls import path

from rankbook.web.roster import merging, privacy, views

app_name = "roster"
urlpatterns = [
    path("", views.index, name="index"),
    path("new/", views.add, name="add"),
    path("duplicates/", merging.duplicates, name="duplicates"),
    path("<int:pk>/edit/", views.edit, name="edit"),
    path("<int:pk>/adjust/", views.adjust, name="adjust"),
    path("<int:pk>/history/", views.history, name="history"),
    path("<int:pk>/merge/", merging.choose, name="merge"),
    path("<int:pk>/merge/<int:other>/", merging.confirm, name="merge-with"),
    path("<int:pk>/privacy/", privacy.erase, name="privacy"),
    path("<int:pk>/export/", privacy.export, name="export"),
]
