from django.urls import path

from rankbook.web.advice import views

app_name = "advice"
urlpatterns = [
    path("", views.children, name="index"),
    path("groups/", views.groups, name="groups"),
    path("progress/<int:pk>/", views.progress, name="progress"),
    path("progress/<int:pk>/report.pdf", views.progress_file, name="progress-pdf"),
]
