from django.urls import path

from rankbook.web.federations import views

app_name = "federations"
urlpatterns = [
    path("", views.index, name="index"),
    path("choose/", views.choose, name="choose"),
    path("loading/", views.progress, name="progress"),
    path("<slug:federation>/download/", views.download, name="download"),
    path("<slug:federation>/remove/", views.remove, name="remove"),
]
