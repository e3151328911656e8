from django.urls import path

from rankbook.web.hall import views, wall

app_name = "hall"
urlpatterns = [
    path("results/<slug:key>/", views.volunteer, name="volunteer"),
    path("sign-up/<slug:key>/", views.sign_up, name="sign-up"),
    path("<slug:key>/", views.family, name="family"),
    path("<slug:key>/<int:player>/", views.child, name="child"),
    path("<slug:key>/wall/", wall.wall, name="wall"),
]
