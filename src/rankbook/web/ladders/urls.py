from django.urls import path

from rankbook.web.ladders import editing, views

app_name = "ladders"
urlpatterns = [
    path("", views.index, name="index"),
    path("new/", editing.create, name="create"),
    path("templates/<slug:template>/", editing.add_template, name="template"),
    path("<slug:slug>/", views.show, name="show"),
    path("<slug:slug>/games/", views.games, name="games"),
    path("<slug:slug>/games/<int:pk>/", views.game, name="game"),
    path("<slug:slug>/history/", views.history, name="history"),
    path("<slug:slug>/rules/", views.rules, name="rules"),
    path("<slug:slug>/players/<int:pk>/", views.member, name="member"),
    path("<slug:slug>/join/", views.join, name="join"),
    path("<slug:slug>/withdraw/", views.withdraw, name="withdraw"),
    path("<slug:slug>/holiday/", views.holiday, name="holiday"),
    path("<slug:slug>/challenge/", views.challenge, name="challenge"),
    path("<slug:slug>/games/<int:pk>/report/", views.report, name="report"),
    path("<slug:slug>/games/<int:pk>/settle/", views.settle, name="settle"),
    path("<slug:slug>/players/<int:pk>/remove/", views.remove, name="remove"),
    path("<slug:slug>/players/<int:pk>/subscriber/", views.subscriber, name="subscriber"),
    path("<slug:slug>/add/", editing.add_member, name="add"),
    path("<slug:slug>/edit/", editing.edit, name="edit"),
    path("<slug:slug>/dates/", editing.mend_dates, name="mend-dates"),
    path("<slug:slug>/delete/", editing.delete, name="delete"),
    path("<slug:slug>/log.csv", editing.log, name="log"),
    path("<slug:slug>/rules.toml", editing.rulebook, name="rulebook"),
]
