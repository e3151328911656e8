from django.urls import path

from rankbook.web.account import factor, views

app_name = "account"
urlpatterns = [
    path("", views.index, name="index"),
    path("sign-in/", views.sign_in, name="sign-in"),
    path("sign-out/", views.sign_out, name="sign-out"),
    path("sign-in/code/", factor.code, name="code"),
    path("second-factor/", factor.manage, name="factor"),
    path("second-factor/new/", factor.set_up, name="set-up-factor"),
    path("second-factor/codes/", factor.recovery_codes, name="recovery-codes"),
    path("alerts/<int:pk>/dismiss/", views.dismiss, name="dismiss"),
    path("devices/", views.devices, name="devices"),
    path("devices/sign-out/", views.sign_out_device, name="sign-out-device"),
    path("join/<str:secret>/", views.join, name="join"),
    path("register/<str:key>/", views.register, name="register"),
    path("confirm/<str:secret>/", views.confirm, name="confirm"),
    path("reset/<str:secret>/", views.reset, name="reset"),
]
