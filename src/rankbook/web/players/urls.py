from django.urls import path

from rankbook.web.players import editing, merging, roster, views

app_name = "players"
urlpatterns = [
    path("", roster.index, name="index"),
    path("move/", roster.move, name="move"),
    path("new/", editing.add, name="add"),
    path("suggest/", views.suggest, name="suggest"),
    path("my-rank/", editing.declare, name="declare"),
    path("duplicates/", merging.duplicates, name="duplicates"),
    path("<int:pk>/", views.show, name="show"),
    path("<int:pk>/edit/", editing.edit, name="edit"),
    path("<int:pk>/adjust/", editing.adjust, name="adjust"),
    path("<int:pk>/start/", editing.start, name="start"),
    path("<int:pk>/raise/", editing.raise_rank, name="raise"),
    path("<int:pk>/certificate/", editing.certificate, name="certificate"),
    path("<int:pk>/membership/", editing.belong, name="membership"),
    path("<int:pk>/household/", views.show_household, name="household"),
    path("<int:pk>/household/guardians/new/", views.guardian, name="guardian"),
    path("<int:pk>/household/guardians/<int:guardian>/", views.guardian, name="guardian"),
    path("<int:pk>/history/", editing.history, name="history"),
    path("<int:pk>/merge/", merging.choose, name="merge"),
    path("<int:pk>/merge/<int:other>/", merging.confirm, name="merge-with"),
    path("<int:pk>/privacy/", views.erase, name="privacy"),
    path("<int:pk>/export/", views.export, name="export"),
]
