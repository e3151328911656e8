"""Each operation names the scope that it takes: `auth=Scope(Right.READ)`."""

from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja.errors import HttpError
from ninja.security import HttpBearer

from rankbook.club.accounts.models import Token
from rankbook.club.accounts.rights import Right
from rankbook.club.accounts.tokens import find_token


class Scope(HttpBearer):
    def __init__(self, right: Right | None) -> None:
        """With None, no token is enough."""
        super().__init__()
        self.right = right

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        found = find_token(token.strip())
        if found and self.right not in found.rights:
            raise HttpError(403, _("This token lacks the scope “%(scope)s”.") % {"scope": self.right})
        return found


def token_of(request: HttpRequest) -> Token:
    token: Token = vars(request)["auth"]
    return token
