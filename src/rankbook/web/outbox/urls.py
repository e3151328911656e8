from django.urls import path

from rankbook.web.outbox import mail, webhooks

app_name = "outbox"
urlpatterns = [
    path("webhooks/", webhooks.index, name="webhooks"),
    path("webhooks/new/", webhooks.create, name="create"),
    path("webhooks/<int:pk>/", webhooks.show, name="webhook"),
    path("webhooks/<int:pk>/edit/", webhooks.edit, name="edit"),
    path("webhooks/<int:pk>/test/", webhooks.test, name="test"),
    path("webhooks/<int:pk>/retry/", webhooks.retry, name="retry"),
    path("webhooks/<int:pk>/remove/", webhooks.remove, name="remove"),
    path("mail/", mail.index, name="mail"),
    path("mail/server/", mail.set_up, name="set-up-mail"),
    path("mail/server/remove/", mail.forget, name="forget-mail"),
    path("mail/retry/", mail.retry, name="retry-mail"),
    path("account/address/", mail.address, name="address"),
    path("account/forgotten/", mail.forgotten, name="forgotten"),
]
