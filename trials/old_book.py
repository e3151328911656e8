"""Run by release 0.1.0, and written for its modules: fills a book, and prints its secrets and links as JSON.

python old_book.py FOLDER WEBHOOK_URL
"""
# mypy: ignore-errors

import json
import sys
from datetime import timedelta
from pathlib import Path

from rankbook.club.opening import open_book
from rankbook.web.settings import web_settings

PASSWORD = "a made-up password"
LOGO = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="4"/></svg>'


def player(name):
    from rankbook.club.book.models import PlayerRow

    return PlayerRow.objects.get(name=name).id


def accounts(owner):
    from django.test import Client

    from rankbook.club.accounts import links, people, tokens

    volunteer = people.add_user(name="Robin Helper", username="robin", password=PASSWORD, role="volunteer")
    people.add_user(name="Sam Organiser", username="sam", password=PASSWORD, role="organiser")
    secrets = {
        "owner's": tokens.create_token("Game server", by=owner.actor),
        "reading": tokens.create_token("Scoreboard", tokens.SCOPES[:1]),
        "revoked": tokens.create_token("Lost laptop", by=owner.actor),
    }
    tokens.revoke_token(tokens.find_token(secrets["revoked"]), by=owner.actor)
    browser = Client(headers={"Host": "127.0.0.1"})
    browser.post("/account/sign-in/", {"username": owner.username, "password": PASSWORD})
    found = {
        "invitation": f"/account/join/{links.invite('Kim Newcomer', 'organiser', owner)}/",
        "password reset": f"/account/reset/{links.reset_link(volunteer, owner)}/",
    }
    return {"tokens": secrets, "session": browser.cookies["rankbook_session"].value}, found


def fees(teacher):
    """Beside the demo's paid, waived and unpaid ones. Returns the links that show them."""
    from rankbook.club.awards import fees, issuing
    from rankbook.club.awards.status import all_awards
    from rankbook.club.publishing.families import give_link
    from rankbook.club.publishing.site import verification_path

    listed = fees.fees()
    paid = list({fee.held.player.id: fee.held.certificate for fee in listed if fee.paid}.values())
    unpaid = [fee.held.certificate for fee in listed if fee.due]
    cases = {
        "paid": paid[0],
        "paid and revoked": paid[1],
        "refunded": paid[2],
        "paid and waived": paid[3],
        "unpaid": unpaid[0],
        "unpaid and revoked": unpaid[1],
        "receipt cancelled": unpaid[2],
        "waived": next(fee.held.certificate for fee in listed if fee.waived),
    }
    flagged = next((line for line in all_awards().lines if line.certificate and issuing.can_replace(line)), None)
    if flagged:
        cases["replacement"] = issuing.replace(teacher, flagged.certificate.id)
    for case in ("paid and revoked", "refunded", "unpaid and revoked"):
        issuing.revoke(teacher, cases[case].id, "Issued by mistake.")
    fees.take_payment(teacher, [cases["refunded"].id], method="Cash")
    fees.waive(teacher, [cases["paid and waived"].id])
    fees.cancel_receipt(teacher, fees.take_payment(teacher, [cases["receipt cancelled"].id], payer="A. Parent").id)
    found = {}
    for case, certificate in cases.items():
        family = found[f"family, {case}"] = f"/family/{give_link(teacher, certificate.player_id).secret}/"
        found[f"certificate, {case}"] = f"{family}certificates/{certificate.serial}.pdf"
        found[f"verification, {case}"] = f"/public/{verification_path(certificate.serial)}"
    return found


def people(teacher):
    """Returns the merge that stands, and the links that must no longer work."""
    from rankbook.club.book import games, merging, players, privacy, undoing
    from rankbook.club.demo import cast
    from rankbook.club.publishing import families, site

    twin = players.add_player(teacher, "Amara Nightly", sport="chess").id
    games.record_game(teacher, twin, player("Zain Forkner"), "1-0", sport="chess")
    merge = merging.merge_players(teacher, twin, player("Amara Knightley"))
    merging.merge_players(teacher, player(cast.MISSPELT), player(cast.CAMPER))
    namesake = players.add_player(teacher, "Nicole Tempo", sport="chess").id
    undoing.undo(teacher, merging.merge_players(teacher, namesake, player("Nico Tempo")).id)
    games.void_game(teacher, games.record_game(teacher, "Nico Tempo", "Eli Backrank", "0-1", sport="chess").game.id)
    dead = {
        "family, erased": families.give_link(teacher, player(cast.INACTIVE)).secret,
        "family, replaced": families.give_link(teacher, player("Layla Checkley")).secret,
    }
    families.replace_link(teacher, player("Layla Checkley"))
    for name in (cast.INACTIVE, "Ned Millrace"):  # the second has certificates and a sister
        privacy.erase_player(teacher, player(name))
    site.set_unlisted(teacher, player(cast.STUCK), True)
    return merge.id, {name: f"/family/{secret}/" for name, secret in dead.items()}


def hall(teacher):
    """Two volunteers disagree about one table, and a child waits to be let in."""
    from rankbook.club.book.models import GameRow
    from rankbook.club.day import planning, results, sign_ups
    from rankbook.club.day.models import Day
    from rankbook.model.games import Result

    day = Day.objects.get()
    planning.edit_hall(teacher, day.pk, signing_up=True)
    sign_ups.sign_up(day.pk, "Late Sample")
    disputed, *waiting = GameRow.objects.filter(event=day.pk, result=Result.UNFINISHED).order_by("id")
    for phone, result in (("one", Result.WHITE_WINS), ("two", Result.BLACK_WINS)):
        report = results.Report(disputed.id, result, Result.UNFINISHED, phone, phone)
        results.report_result(teacher, day.pk, report, decides=False)
    found = {
        "hall": f"/hall/{day.hall_key}/",
        "hall, one child": f"/hall/{day.hall_key}/{disputed.white_id}/",
        "wall": f"/hall/{day.hall_key}/wall/",
        "volunteer": f"/hall/results/{day.volunteer_key}/",
        "sign-up": f"/hall/sign-up/{day.sign_up_key}/",
    }
    return {"event": day.pk, "disputed": disputed.id, "waiting": [game.id for game in waiting]}, found


def server_ladder(teacher):
    """It goes by ratings, unlike the demo's two. One challenge is open, and one has become a standard game."""
    from django.utils import timezone

    from rankbook.club.book import games, players
    from rankbook.club.book.operation import operation
    from rankbook.club.ladders import challenges, managing, members, upkeep

    ladder = managing.create_ladder(teacher, "Online", managing.preset_for("ogs-ladder", "go"), "go")
    ids = [players.add_player(teacher, f"{name} Online", sport="go").id for name in ("Ash", "Birch", "Cove", "Dune")]
    with operation(teacher):
        for days in range(8, 0, -1):
            day, result = timezone.now().date() - timedelta(days), "1-0" if days % 2 else "0-1"
            for white, black in (ids[:2], ids[2:], ids[1:3]):
                games.record_game(teacher, white, black, result, sport="go", size=19, date=day)
    for id in ids:
        members.join(teacher, ladder.id, id)
    challenges.challenge(teacher, ladder.id, ids[1], ids[0])
    challenges.challenge(teacher, ladder.id, ids[3], ids[2])
    members.withdraw(teacher, ladder.id, ids[3])
    upkeep.tend_ladders()


def main(folder, receiver):
    open_book(Path(folder), create=True, more_settings=web_settings)
    from rankbook.club.awards.stationery import edit_stationery

    from rankbook.club import demo
    from rankbook.club.accounts.people import add_user
    from rankbook.club.book.operation import operation
    from rankbook.club.outbox import webhooks
    from rankbook.club.outbox.models import Topic
    from rankbook.documents.images import read_image

    demo.fill()
    owner = add_user(name="Morgan Teacher", username="morgan", password=PASSWORD, role="owner")
    teacher, logo = owner.actor, Path(folder, "logo.svg")
    logo.write_bytes(LOGO)
    edit_stationery(teacher, pictures={"logo": read_image(logo)})
    logo.unlink()
    access, account_links = accounts(owner)
    with operation(teacher):  # so that the lists are replayed once
        fee_links, (merge, dead_links), (event, hall_links) = fees(teacher), people(teacher), hall(teacher)
    off = webhooks.add_webhook(teacher, f"{receiver}/off", Topic)
    webhooks.edit_webhook(teacher, off.id, off.url, Topic, active=False)
    webhook = webhooks.add_webhook(teacher, f"{receiver}/on", Topic)
    server_ladder(teacher)
    kept = {
        "password": PASSWORD,
        "links": account_links | fee_links | hall_links,
        "dead_links": dead_links,
        "merge": merge,
        "webhook_secret": webhook.secret,
        "unsent": {f"msg_{message.key.hex}": message.body for message in webhook.messages.all()},
    }
    print(json.dumps(kept | access | event))


if __name__ == "__main__":
    main(*sys.argv[1:])
