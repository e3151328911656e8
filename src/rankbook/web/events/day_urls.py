from django.urls import path

from rankbook.web.events import board, entries, finish, links, planning, printing, rounds

app_name = "day"
urlpatterns = [
    path("", planning.index, name="index"),
    path("new/<slug:template>/", planning.create, name="create"),
    path("findings/", planning.findings, name="findings"),
    path("<int:pk>/", rounds.current, name="current"),
    path("<int:pk>/take-over/", planning.take_over, name="take-over"),
    path("<int:pk>/settings/", planning.settings, name="settings"),
    path("<int:pk>/players/", entries.index, name="entries"),
    path("<int:pk>/players/add/", entries.add, name="add"),
    path("<int:pk>/players/pick/", entries.pick, name="pick"),
    path("<int:pk>/players/sign-ups/", entries.answer_sign_ups, name="sign-ups"),
    path("<int:pk>/players/<int:player>/", entries.edit, name="entry"),
    path("<int:pk>/players/<int:player>/withdraw/", entries.withdraw, name="withdraw"),
    path("<int:pk>/rounds/<int:round>/attendance/", rounds.attendance, name="attendance"),
    path("<int:pk>/rounds/<int:round>/draft/", rounds.draft, name="draft"),
    path("<int:pk>/rounds/<int:round>/draft/<int:index>/", rounds.change, name="change"),
    path("<int:pk>/rounds/<int:round>/release/", rounds.release, name="release"),
    path("<int:pk>/rounds/<int:round>/unpair/", rounds.unpair, name="unpair"),
    path("<int:pk>/rounds/<int:round>/latecomer/", rounds.latecomer, name="latecomer"),
    path("<int:pk>/rounds/<int:round>/", board.results, name="results"),
    path("<int:pk>/rounds/<int:round>/<slug:sheet>.pdf", printing.round_sheet, name="sheet"),
    path("<int:pk>/name-cards.pdf", printing.name_cards, name="cards"),
    path("<int:pk>/wall-chart.pdf", printing.wall_chart, name="chart"),
    path("<int:pk>/hall/", links.hall, name="hall"),
    path("<int:pk>/finish/", finish.finish, name="finish"),
    path("<int:pk>/reopen/", finish.reopen, name="reopen"),
    path("<int:pk>/files/<slug:format>/", finish.federation_file, name="file"),
]
