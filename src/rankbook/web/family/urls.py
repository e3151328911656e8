from django.urls import path

from rankbook.web.family import letters, links, views

app_name = "family"
urlpatterns = [
    path("families/", links.index, name="index"),
    path("families/slips/", links.slips, name="slips"),
    path("families/write/", letters.write, name="write"),
    path("letters/<uuid:key>/", letters.opt_out, name="opt-out"),
    path("families/<int:pk>/", links.show, name="link"),
    path("families/<int:pk>/page.html", links.copy, name="copy"),
    path("family/<slug:secret>/", views.page, name="page"),
    path("family/<slug:secret>/certificates/<slug:serial>.pdf", views.certificate, name="certificate"),
]
