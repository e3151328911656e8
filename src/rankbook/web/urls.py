"""One line for each subject. Its own `urls` module has its routes, and its `app_name`."""

from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("rankbook.web.api.urls")),  # first, as it is asked most often
    path("", include("rankbook.web.home.urls")),
    path("account/", include("rankbook.web.account.urls")),
    path("people/", include("rankbook.web.users.urls")),
    path("tokens/", include("rankbook.web.tokens.urls")),
    path("setup/", include("rankbook.web.setup.urls")),
    path("lists/", include("rankbook.web.lists.urls")),
    path("players/", include("rankbook.web.players.urls")),
    path("events/", include("rankbook.web.events.urls")),
    path("federations/", include("rankbook.web.federations.urls")),
    path("day/", include("rankbook.web.events.old_addresses")),
    path("hall/", include("rankbook.web.events.hall_urls")),
    path("results/", include("rankbook.web.results.urls")),
    path("imports/", include("rankbook.web.imports.urls")),
    path("schools/", include("rankbook.web.exchange.urls")),
    path("advice/", include("rankbook.web.advice.urls")),
    path("rulebooks/", include("rankbook.web.rulebooks.urls")),
    path("ladders/", include("rankbook.web.ladders.urls")),
    path("manual/", include("rankbook.web.manual.urls")),
    path("calculator/", include("rankbook.web.calculator.urls")),
    path("seasons/", include("rankbook.web.seasons.urls")),
    path("", include("rankbook.web.lessons.urls")),
    path("", include("rankbook.web.awards.urls")),
    path("", include("rankbook.web.fees.urls")),
    path("", include("rankbook.web.family.urls")),
    path("", include("rankbook.web.public.urls")),
    path("publishing/", include("rankbook.web.website.urls")),
    path("", include("rankbook.web.outbox.urls")),
]

handler400 = "rankbook.web.shell.errors.bad_request"
handler403 = "rankbook.web.shell.errors.forbidden"
handler404 = "rankbook.web.shell.errors.not_found"
handler500 = "rankbook.web.shell.errors.server_error"
