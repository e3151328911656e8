"""One line for each subject. The module that it names has its routes, and its `app_name`."""

from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("rankbook.web.api.urls")),  # first, as it is asked most often
    path("", include("rankbook.web.home.views")),
    path("account/", include("rankbook.web.account.views")),
    path("people/", include("rankbook.web.users.views")),
    path("tokens/", include("rankbook.web.tokens.views")),
    path("setup/", include("rankbook.web.setup.urls")),
    path("lists/", include("rankbook.web.lists.views")),
    path("players/", include("rankbook.web.players.urls")),
    path("events/", include("rankbook.web.events.urls")),
    path("federations/", include("rankbook.web.federations.views")),
    path("day/", include("rankbook.web.events.old_addresses")),
    path("hall/", include("rankbook.web.events.hall")),
    path("results/", include("rankbook.web.results.views")),
    path("imports/", include("rankbook.web.imports.wizard")),
    path("schools/", include("rankbook.web.exchange.views")),
    path("advice/", include("rankbook.web.advice.views")),
    path("rulebooks/", include("rankbook.web.rulebooks.views")),
    path("ladders/", include("rankbook.web.ladders.urls")),
    path("manual/", include("rankbook.web.manual.views")),
    path("calculator/", include("rankbook.web.calculator.views")),
    path("seasons/", include("rankbook.web.seasons.views")),
    path("", include("rankbook.web.lessons.views")),
    path("", include("rankbook.web.awards.urls")),
    path("", include("rankbook.web.fees.views")),
    path("", include("rankbook.web.family.views")),
    path("", include("rankbook.web.public.views")),
    path("publishing/", include("rankbook.web.website.views")),
    path("", include("rankbook.web.outbox.views")),
]

handler400 = "rankbook.web.shell.errors.bad_request"
handler403 = "rankbook.web.shell.errors.forbidden"
handler404 = "rankbook.web.shell.errors.not_found"
handler500 = "rankbook.web.shell.errors.server_error"
