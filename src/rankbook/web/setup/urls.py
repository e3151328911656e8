from django.urls import path

from rankbook.web.setup import backups, desktop, views

app_name = "setup"
urlpatterns = [
    path("", views.club_settings, name="settings"),
    path("certificate-rules/", views.certificate_rules, name="certificate-rules"),
    path("backup/", backups.download, name="backup"),
    path("backups/", backups.index, name="backups"),
    path("backups/now/", backups.back_up_now, name="back-up-now"),
    path("restore/", backups.restore, name="restore"),
    path("first-run/<str:secret>/restore/", backups.restore_at_first_run, name="first-restore"),
    path("first-run/<str:secret>/", views.first_run, name="first-run"),
    path("start/<str:key>/", desktop.start, name="start"),
    path("start/<str:key>/locked-out/", desktop.locked_out, name="locked-out"),
    path("quit/", desktop.quit_rankbook, name="quit"),
]
