from django.urls import path

from rankbook.web.users import registration, views

app_name = "users"
urlpatterns = [
    path("", views.index, name="index"),
    path("invite/", views.invite, name="invite"),
    path("registration/", registration.index, name="registration"),
    path("registration/<int:pk>/", registration.approve, name="approve"),
    path("registration/turn-down/", registration.turn_down, name="turn-down"),
    path("link/", views.link, name="link"),
    path("second-factor/", views.require_factor, name="require-factor"),
    path("invitations/<int:pk>/withdraw/", views.withdraw, name="withdraw"),
    path("<int:pk>/", views.edit, name="edit"),
    path("<int:pk>/reset/", views.reset, name="reset"),
    path("<int:pk>/second-factor/", views.remove_factor, name="remove-factor"),
    path("<int:pk>/sign-out/", views.sign_out, name="sign-out"),
]
