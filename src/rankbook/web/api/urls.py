"""The API: one router for each subject, and every error as problem details."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError

from rankbook.model.reasons import Refusal
from rankbook.web.api.problems import CONTENT_TYPE, SCHEMA, problem
from rankbook.web.api.scopes import Scope
from rankbook.web.shell.access import Unsigned, needs
from rankbook.web.shell.words import say


class Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> Any:
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Problem"] = SCHEMA
        content = {CONTENT_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
        for operations in schema["paths"].values():
            for operation in operations.values():
                operation["responses"]["default"] = {"description": "Problem details (RFC 9457)", "content": content}
        return schema


# Ninja's own docs page is off, because it loads its scripts from another host.
api = Api(title="Rankbook", version="1", urls_namespace="api", docs_url=None, auth=Scope(None))
api.add_router("", "rankbook.web.api.games.router")
api.add_router("", "rankbook.web.api.lists.router")


@api.exception_handler(Refusal)
def _refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    errors = [{"reason": note.reason.key, "detail": say(note)} for note in refusal.problems]
    return problem(422, say(refusal), reason=refusal.reason.key, errors=errors)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    errors = [{"field": str(found["loc"][-1]), "detail": found["msg"]} for found in error.errors]
    return problem(422, "; ".join(f"{found['field']}: {found['detail']}" for found in errors), errors=errors)


@api.exception_handler(AuthenticationError)
def _no_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    return problem(401, _("Send a valid token in the header “Authorization: Bearer TOKEN”."))


@api.exception_handler(HttpError)
def _failed(request: HttpRequest, error: HttpError) -> HttpResponse:
    return problem(error.status_code, str(error))


@api.exception_handler(Http404)
def _missing(request: HttpRequest, error: Http404) -> HttpResponse:
    raise error  # to the shell's handler, which words it


app_name = "api"
urlpatterns = api.urls[0]
for _route in urlpatterns:
    if _route.callback:
        needs(Unsigned.TOKEN)(_route.callback)
