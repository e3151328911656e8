from django.urls import path

from rankbook.web.fees import views

app_name = "fees"
urlpatterns = [
    path("events/<int:pk>/fees/", views.of_event, name="event"),
    path("events/<int:pk>/fees.pdf", views.fee_list, name="list"),
    path("fees/", views.index, name="index"),
    path("fees/export/", views.export, name="export"),
    path("fees/players/<int:pk>/", views.account, name="account"),
    path("fees/receipts/<int:pk>.pdf", views.receipt, name="receipt"),
    path("fees/receipts/<int:pk>/cancel/", views.cancel, name="cancel"),
    path("fees/passed-on/", views.passed_on, name="passed-on"),
    path("fees/passed-on/<int:pk>/cancel/", views.cancel_remittance, name="cancel-remittance"),
]
