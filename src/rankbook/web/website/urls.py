from django.urls import path

from rankbook.web.website import views

app_name = "website"
urlpatterns = [
    path("web-space/", views.set_up, name="set-up"),
    path("web-space/forget/", views.forget, name="forget"),
    path("status/", views.status, name="status"),
    path("site.zip", views.download, name="download"),
]
