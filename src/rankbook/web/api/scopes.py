"""Each operation names the scope that it takes: `auth=Scope(Right.READ)`."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from rankbook.club.accounts.models import Token
from rankbook.club.accounts.rights import Right
from rankbook.club.accounts.tokens import find_token
from rankbook.club.book.operation import Actor
from rankbook.model.reasons import Reason, Refusal


class Scope(HttpBearer):
    def __init__(self, right: Right | None) -> None:
        """With None, no token is enough."""
        super().__init__()
        self.right = right

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        found = presented_token(request)
        if found and self.right not in found.rights:
            raise Refusal(Reason("api.no_scope", scope=str(self.right)))
        return found


def presented_token(request: HttpRequest) -> Token | None:
    """Whatever its scopes. It is looked up once."""
    if "token" not in vars(request):
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        vars(request)["token"] = find_token(secret.strip()) if scheme.lower() == "bearer" else None
    token: Token | None = vars(request)["token"]
    return token


def token_of(request: HttpRequest) -> Token:
    token: Token = vars(request)["token"]
    return token


def token_actor(request: HttpRequest) -> Actor:
    return Actor(token_of(request).name, is_program=True)
