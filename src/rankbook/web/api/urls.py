"""The API: one router for each subject, and every error as problem details."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.operation import Operation

from rankbook.club.ladders.turns import Denied
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.api.guards import KEY_HEADER, LONGEST_KEY, WRITES, ObjectParser, TokenScope, guarded
from rankbook.web.api.problems import CONTENT_TYPE, SCHEMA, problem, refused
from rankbook.web.shell.access import Unsigned, needs

_MOST_ERRORS = 50
_KEY = {
    "in": "header",
    "name": KEY_HEADER,
    "required": False,
    "schema": {"type": "string", "maxLength": LONGEST_KEY},
    "description": "A repeat under the same key changes nothing more, and gets the same answer.",
}


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Generated clients name their methods by it, so it is public, and must not depend on where a view lives."""
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> Any:
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Problem"] = SCHEMA
        content = {CONTENT_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
        for operations in schema["paths"].values():
            for method, operation in operations.items():
                if method.upper() in WRITES:
                    operation["parameters"].append(_KEY)
                operation["responses"]["default"] = {"description": "Problem details (RFC 9457)", "content": content}
        return schema


# Ninja's own docs page is off, because it loads its scripts from another host.
api = Api(
    title="Rankbook", version="1", urls_namespace="api", docs_url=None, auth=TokenScope(None), parser=ObjectParser()
)
api.add_router("", "rankbook.web.api.players.router")
api.add_router("", "rankbook.web.api.games.router")
api.add_router("", "rankbook.web.api.events.router")
api.add_router("", "rankbook.web.api.teams.router")
api.add_router("", "rankbook.web.api.lists.router")
api.add_router("", "rankbook.web.api.ladders.router")


@api.exception_handler(Refusal)
def _refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return refused(refusal)


@api.exception_handler(Denied)
def _denied(request: HttpRequest, denied: Denied) -> HttpResponse:
    return refused(denied, code=denied.code, until=denied.until)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    errors = [{"field": _field(found["loc"]), "detail": found["msg"]} for found in error.errors[:_MOST_ERRORS]]
    return problem(422, "; ".join(f"{found['field']}: {found['detail']}" for found in errors), errors=errors)


def _field(location: tuple[str | int, ...]) -> str:
    """Such as `games.3.komi`. Ninja puts the part of the request first, and for a body the view's argument next."""
    return ".".join(map(str, location[2:] if location[0] == "body" and len(location) > 2 else location[-1:]))


@api.exception_handler(AuthenticationError)
def _no_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    return refused(Refusal(Reason("api.no_token")))


@api.exception_handler(HttpError)
def _failed(request: HttpRequest, error: HttpError) -> HttpResponse:
    return problem(error.status_code, str(error))


@api.exception_handler(Http404)
def _missing(request: HttpRequest, error: Http404) -> HttpResponse:
    return refused(Refusal(Reason("api.not_found")))


app_name = "api"
urlpatterns = api.urls[0]
for _route in urlpatterns:
    if _route.callback:
        _route.callback = needs(Unsigned.TOKEN)(guarded(_route.callback))
