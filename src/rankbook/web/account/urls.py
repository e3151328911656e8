from django.urls import path

from rankbook.web.account import views

app_name = "account"
urlpatterns = [
    path("", views.index, name="index"),
    path("sign-in/", views.sign_in, name="sign-in"),
    path("sign-out/", views.sign_out, name="sign-out"),
    path("join/<str:secret>/", views.join, name="join"),
    path("reset/<str:secret>/", views.reset, name="reset"),
]
