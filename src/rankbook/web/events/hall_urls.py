from django.urls import path

from rankbook.web.events import hall, wall

app_name = "hall"
urlpatterns = [
    path("results/<slug:key>/", hall.volunteer, name="volunteer"),
    path("sign-up/<slug:key>/", hall.sign_up, name="sign-up"),
    path("<slug:key>/", hall.family, name="family"),
    path("<slug:key>/<int:player>/", hall.child, name="child"),
    path("<slug:key>/wall/", wall.wall, name="wall"),
]
