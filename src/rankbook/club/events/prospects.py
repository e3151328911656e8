"""What a player has earned so far, and what the next win would bring."""

from datetime import date

from rankbook.club.awards.holdings import career_of, holding, main_list
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import EventRow
from rankbook.club.book.players import find_player
from rankbook.club.book.stakes import Conditions, stakes
from rankbook.club.events.state import EventState
from rankbook.model.events import Sport
from rankbook.model.games import Result
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason
from rankbook.rules.cga.ranks import by_wins, next_step, score


def prospects(state: EventState, player: PlayerId) -> list[Reason]:
    """They name nobody."""
    return _certificates(state, player) if state.rules else _rating(state, player)


def _certificates(state: EventState, player: PlayerId) -> list[Reason]:
    tournament, rules = state.tournament, state.rules
    entry = tournament.rank(player)
    if not (rules and entry and rulebook_on(None, tournament.first_day or date.max)):
        return []
    if rules.group(entry) is rules.champions:
        return [Reason("cga.champion")]
    child = find_player(player)
    here = next((each for each in career_of(child).outcomes if each.event.id == state.id), None)
    if here and here.certificate:
        return [Reason("day.earned", rank=here.certificate)]
    if here and (here.is_revoked or (state.day.closed and here.verdict.certificate and not here.played)):
        return [here.reason]
    held = here.verdict.held if here else holding(child, before=EventRow.objects.get(id=state.id)).counted
    card = tournament.cards[player]
    scored = score(rules.wins, player, [game for game in card.values() if game.result is not Result.ABSENT])
    later = [n for n in state.rounds_left if n not in card and n not in tournament.entries[player].absent]
    to_play = 0 if state.day.closed else scored.missing + len(later)
    said = []
    if earned := by_wins(rules, entry, scored.wins, held):
        said.append(Reason("day.earned_so_far" if to_play else "day.earned", rank=earned))
    if (step := next_step(rules, entry, scored.wins, held)) and (more := step[0] - scored.wins) <= to_play:
        rank = step[1]
        said.append(Reason("day.next_win", rank=rank) if more == 1 else Reason("day.more_wins", count=more, rank=rank))
    return said or [Reason("day.no_certificate")]


def _rating(state: EventState, player: PlayerId) -> list[Reason]:
    tournament = state.tournament
    card, rating_list = tournament.cards[player], main_list(tournament.sport)
    game = card.get(max(card, default=0) if state.is_lesson else state.released)
    if not (rating_list and game and game.result is Result.UNFINISHED):
        return []
    terms = Conditions(time_control=game.time_control)
    if tournament.sport is Sport.GO:
        terms |= Conditions(handicap=game.handicap, komi=game.komi)
    outcomes = stakes(rating_list, game.white, game.black, **terms).outcomes
    before, after, _ = outcomes[Result.WHITE_WINS][0] if player == game.white else outcomes[Result.BLACK_WINS][1]
    if before.rating is None or after.rating is None or round(before.rating) == round(after.rating):
        return []
    return [Reason("day.win_rating", before=round(before.rating), after=round(after.rating))]
