from django.urls import path

from rankbook.web.exchange import association, receiving, views

app_name = "exchange"
urlpatterns = [
    path("", views.index, name="index"),
    path("<int:pk>/distrust/", views.distrust, name="distrust"),
    path("<int:pk>/partner/", views.partner, name="partner"),
    path("entry-list/", views.entry_list, name="entry-list"),
    path("events/<int:pk>/", views.event, name="event"),
    path("files/<uuid:key>/", receiving.receive, name="receive"),
    path("dans/", association.dans, name="dans"),
    path("dans/results/", association.results, name="dan-results"),
    path("dans/ratings/", association.ratings, name="ratings"),
]
