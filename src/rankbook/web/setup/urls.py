from django.urls import path

from rankbook.web.setup import desktop, views

app_name = "setup"
urlpatterns = [
    path("", views.club_settings, name="settings"),
    path("certificate-rules/", views.certificate_rules, name="certificate-rules"),
    path("backup/", views.backup, name="backup"),
    path("first-run/<str:secret>/", views.first_run, name="first-run"),
    path("start/<str:key>/", desktop.start, name="start"),
    path("quit/", desktop.quit_rankbook, name="quit"),
]
