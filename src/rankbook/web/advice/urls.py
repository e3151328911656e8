from django.urls import path

from rankbook.web.advice import entries, schools, views

app_name = "advice"
urlpatterns = [
    path("", views.children, name="index"),
    path("groups/", views.groups, name="groups"),
    path("schools/", schools.compared, name="schools"),
    path("schools/send/", schools.send, name="send"),
    path("received/", schools.received, name="received"),
    path("entries/<int:pk>/", entries.suggestions, name="suggestions"),
    path("entries/<int:pk>/<int:player>/", entries.accept, name="accept"),
    path("progress/<int:pk>/", views.progress, name="progress"),
    path("progress/<int:pk>/report.pdf", views.progress_file, name="progress-pdf"),
]
