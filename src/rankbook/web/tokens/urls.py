from django.urls import path

from rankbook.web.tokens import views

app_name = "tokens"
urlpatterns = [
    path("", views.index, name="index"),
    path("new/", views.create, name="create"),
    path("created/", views.created, name="created"),
    path("<int:pk>/revoke/", views.revoke, name="revoke"),
]
