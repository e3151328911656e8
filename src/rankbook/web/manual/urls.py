from django.urls import path

from rankbook.web.manual import views

app_name = "manual"
urlpatterns = [
    path("", views.contents, name="contents"),
    path("for/<str:route>/", views.for_screen, name="for"),
    path("<path:name>", views.page, name="page"),
]
