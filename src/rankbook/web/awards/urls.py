from django.urls import path

from rankbook.web.awards import certificates, events

app_name = "awards"
urlpatterns = [
    path("certificates/", certificates.index, name="index"),
    path("certificates/flags/", certificates.flags, name="flags"),
    path("certificates/settle/", certificates.settle, name="settle"),
    path("certificates/<int:pk>/", certificates.show, name="show"),
    path("certificates/<int:pk>/preview.png", certificates.picture, name="picture"),
    path("certificates/<int:pk>/certificate.pdf", certificates.reprint, name="reprint"),
    path("certificates/<int:pk>/revoke/", certificates.revoke, name="revoke"),
    path("certificates/<int:pk>/keep/", certificates.keep, name="keep"),
    path("certificates/<int:pk>/replace/", certificates.replace, name="replace"),
    path("certificates/design/", certificates.edit, name="design"),
    path("certificates/design/sample.png", certificates.sample, name="sample"),
    path("events/<int:pk>/certificates/", events.show, name="event"),
    path("events/<int:pk>/certificates/issue/", events.issue, name="issue"),
    path("events/<int:pk>/certificates/names/", events.names, name="names"),
    path("events/<int:pk>/certificates/preview.png", events.preview, name="preview"),
    path("events/<int:pk>/certificates.pdf", events.pdf, name="event-pdf"),
    path("events/<int:pk>/champions/", events.champions, name="champions"),
]
