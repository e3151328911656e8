from django.urls import path

from rankbook.web.imports import views, wizard

app_name = "imports"
urlpatterns = [
    path("", views.index, name="index"),
    path("<int:pk>/", views.show, name="show"),
    path("<int:pk>/undo/", views.undo, name="undo"),
    path("<uuid:key>/", wizard.check, name="check"),
    path("<uuid:key>/match/", wizard.match, name="match"),
    path("<uuid:key>/cancel/", wizard.cancel, name="cancel"),
]
