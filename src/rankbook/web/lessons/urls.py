from django.urls import path

from rankbook.web.lessons import views

app_name = "lessons"
urlpatterns = [
    path("lessons/", views.index, name="index"),
    path("lessons/start/", views.start, name="start"),
    path("lessons/register/", views.register, name="register"),
    path("lessons/rename/", views.rename, name="rename"),
    path("events/<int:pk>/lesson/tables.pdf", views.sheet, name="sheet"),
    path("events/<int:pk>/lesson/", views.tables, name="tables"),
    path("events/<int:pk>/lesson/change/", views.change, name="change"),
    path("events/<int:pk>/lesson/who-came/", views.roll, name="roll"),
]
