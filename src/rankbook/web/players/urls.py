from django.urls import path

from rankbook.web.players import declaring, merging, privacy, roster, views

app_name = "players"
urlpatterns = [
    path("", roster.index, name="index"),
    path("new/", roster.add, name="add"),
    path("suggest/", views.suggest, name="suggest"),
    path("my-rank/", declaring.declare, name="declare"),
    path("duplicates/", merging.duplicates, name="duplicates"),
    path("<int:pk>/", views.show, name="show"),
    path("<int:pk>/edit/", roster.edit, name="edit"),
    path("<int:pk>/adjust/", roster.adjust, name="adjust"),
    path("<int:pk>/history/", roster.history, name="history"),
    path("<int:pk>/merge/", merging.choose, name="merge"),
    path("<int:pk>/merge/<int:other>/", merging.confirm, name="merge-with"),
    path("<int:pk>/privacy/", privacy.erase, name="privacy"),
    path("<int:pk>/export/", privacy.export, name="export"),
]
