"""Signed-in test clients."""

from django.test import Client

from rankbook.club.accounts.models import User
from rankbook.club.accounts.people import add_user

PASSWORD = "three plain words"


def person(role, username=None):
    username = username or role
    found = User.objects.filter(username=username).first()
    return found or add_user(name=f"{username.title()} Example", username=username, password=PASSWORD, role=role)


def client_of(role, username=None):
    """For the role None, a stranger."""
    client = Client()
    if role:
        client.force_login(person(role, username))
    return client
