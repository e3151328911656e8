from django.urls import path

from rankbook.web.public import views

app_name = "public"
urlpatterns = [
    path("publishing/", views.settings, name="settings"),
    path("publishing/names/", views.names, name="names"),
    path("public/", views.page, name="home"),
    path("public/<path:path>", views.page, name="page"),
]
