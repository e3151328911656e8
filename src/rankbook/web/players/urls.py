from django.urls import path

from rankbook.web.players import declaring, editing, household, merging, privacy, raising, roster, views

app_name = "players"
urlpatterns = [
    path("", roster.index, name="index"),
    path("move/", roster.move, name="move"),
    path("new/", editing.add, name="add"),
    path("suggest/", views.suggest, name="suggest"),
    path("my-rank/", declaring.declare, name="declare"),
    path("duplicates/", merging.duplicates, name="duplicates"),
    path("<int:pk>/", views.show, name="show"),
    path("<int:pk>/edit/", editing.edit, name="edit"),
    path("<int:pk>/adjust/", raising.adjust, name="adjust"),
    path("<int:pk>/start/", editing.start, name="start"),
    path("<int:pk>/raise/", raising.raise_rank, name="raise"),
    path("<int:pk>/certificate/", raising.certificate, name="certificate"),
    path("<int:pk>/membership/", editing.belong, name="membership"),
    path("<int:pk>/household/", household.show, name="household"),
    path("<int:pk>/household/guardians/new/", household.guardian, name="guardian"),
    path("<int:pk>/household/guardians/<int:guardian>/", household.guardian, name="guardian"),
    path("<int:pk>/history/", editing.history, name="history"),
    path("<int:pk>/merge/", merging.choose, name="merge"),
    path("<int:pk>/merge/<int:other>/", merging.confirm, name="merge-with"),
    path("<int:pk>/privacy/", privacy.erase, name="privacy"),
    path("<int:pk>/export/", privacy.export, name="export"),
]
