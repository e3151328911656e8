"""Rates one game after another, from the standing of both players before it."""

from bisect import bisect_right
from collections.abc import Container, Mapping
from dataclasses import replace
from datetime import date
from functools import cache

from rankbook.model.events import Event, Sport
from rankbook.model.games import WHITE_SCORE, EventId, Game, Games
from rankbook.model.numbers import round_half_away
from rankbook.model.players import NOBODY, Player, PlayerId
from rankbook.model.ranks import Grade, Rank
from rankbook.model.reasons import Note, Reason, sentences, some
from rankbook.rules.igs.ranks import BEGINNER, IgsStanding, at_points, bar, entering, half_levels, shown_rank, worth
from rankbook.rules.igs.settings import IgsSettings, RatedSettings
from rankbook.rules.system import Adjustment, Change, Listing, RatingSystem, never_rated, outcome


class Igs(RatingSystem[IgsSettings, IgsStanding]):
    settings_type = IgsSettings
    standing_type = IgsStanding
    sport = Sport.GO
    fewest_for_numpy = 0

    def __init__(
        self,
        settings: IgsSettings,
        players: Mapping[PlayerId, Player],
        events: Mapping[EventId, Event],
        watched: Container[PlayerId] = (),
    ) -> None:
        super().__init__(settings, players, events, watched)
        self._step = cache(self._work_out_step)
        self._changes = cache(self._work_out_changes)
        self._mismatch = cache(self._work_out_mismatch)
        self._lost_to_blank_komi = 0
        self._unranked: set[PlayerId] = set()

    def enter(self, player: PlayerId, game: Game | None) -> IgsStanding:
        row, scale = self.players[player], self.settings.scale
        written = row.rank or (game.rank(player) if game else None)
        standing = entering(self.settings, written)
        # A tournament file's ratings are on another scale, so points carry over only where they fit the rank.
        if row.rating is not None and written is None and row.as_of:
            standing = at_points(scale, IgsStanding(established=True, credit_due=True), row.rating)
        elif row.rating is not None and not standing.outside and (standing.step or row.as_of):
            brought = at_points(scale, standing, row.rating)
            standing = brought if brought.step == standing.step else standing
        standing.valid_games, standing.last_played = row.games or 0, row.last_played
        return standing

    def play(self, game: Game) -> None:
        white, black = self.states.get(game.white), self.states.get(game.black)
        if white is None or white.credit_due:
            white = self._first_game(game.white, game)
        if black is None or black.credit_due:
            black = white if game.black == NOBODY else self._first_game(game.black, game)
        rated = self.settings.rated
        if reason := why_unrated(rated, game):
            return self.skip(game, reason)
        if white.outside or black.outside:
            return self._play_outside(game, white, black)
        if game.size and game.size != rated.board:
            return self.skip(game, Reason("igs.board", size=game.size, rated=rated.board))
        return self._rate(game, white, black)

    def play_bulk(self, games: Games) -> None:
        """Looks up what is at stake in the commonest game, between two established players. `play` takes the rest."""
        states, scale, take = self.states, self.settings.scale, self._take
        fields = ("result", "kind", "moves", "size", "handicap", "komi")
        terms = games.distinct(fields, lambda game: cache(lambda gap: self._stakes(game, gap)))
        rows = zip(*map(games.column, ("white", "black", "date")), terms, strict=True)
        for row, (white_id, black_id, day, stakes_at) in enumerate(rows):
            white, black = states.get(white_id), states.get(black_id)
            if (
                white
                and black
                and white.established
                and black.established
                and not (white.credit_due or black.credit_due)
                and (stakes := stakes_at(half_levels(scale, white) - half_levels(scale, black)))
            ):
                take(white, stakes[0], day, True)
                take(black, stakes[1], day, True)
            else:
                self.play(games[row])

    def expected(self, game: Game) -> float:
        """The score at which White's points would stay level, carried on smoothly past the end of the table."""
        white, black = self.peek(game.white, game), self.peek(game.black, game)
        if white.outside or black.outside:
            return 0.5
        scale = self.settings.scale
        mismatch, _ = self._mismatch(half_levels(scale, white) - half_levels(scale, black), game.handicap, game.komi)
        index = min(abs(mismatch), int(2 * self.settings.rated.worst_mismatch))
        win, loss = self.settings.points.favourite_wins[index], self.settings.points.favourite_loses[index]
        odds_against = (win / loss) ** min(abs(mismatch) / index, 10) if index and loss else 1
        favourite: float = 1 / (1 + odds_against)
        return favourite if mismatch > 0 else 1 - favourite

    def describe(self, player: PlayerId, standing: IgsStanding) -> Listing:
        return Listing(
            player,
            None if standing.outside else standing.points,
            standing.games,
            provisional=not standing.established and not standing.outside,
            rank=shown_rank(self.settings.scale, standing),
            last_played=standing.last_played,
        )

    def adjusted(self, standing: IgsStanding, adjustment: Adjustment) -> IgsStanding:
        if adjustment.rank:
            new = entering(self.settings, adjustment.rank)
            credit_due = new.credit_due and (standing.credit_due or not standing.established)
            valid_games = standing.valid_games if new.established == standing.established else 0
            standing = replace(standing, outside=new.outside, points=new.points, step=new.step, beginner_wins=0)
            standing = replace(standing, established=new.established, credit_due=credit_due, valid_games=valid_games)
        if adjustment.rating is not None:
            return at_points(self.settings.scale, standing, adjustment.rating)
        return replace(standing, recent=list(standing.recent))

    def goals(self, player: PlayerId, standing: IgsStanding) -> list[Reason]:
        return goals(self.settings, standing)

    def notes(self) -> list[Note]:
        found = []
        if self._unranked:
            names = some(sorted(self.players[player].name for player in self._unranked))
            found.append(Reason("igs.no_rank", names=names, rank=self.settings.entering.no_rank))
        if self._lost_to_blank_komi:
            found.append(Reason("igs.blank_komi", count=self._lost_to_blank_komi))
        return [Note(reason) for reason in found]

    def _first_game(self, player: PlayerId, game: Game) -> IgsStanding:
        row, standing = self.players[player], self.states.get(player)
        if standing is None:
            standing = self.standing(player, game)
            if not (row.rank or game.rank(player) or (row.as_of and row.rating is not None)):
                self._unranked.add(player)
        if standing.credit_due and not self.is_history(player, game):
            standing.recent += [game.date.toordinal()] * self.settings.points.credited_games
            standing.credit_due = False
        return standing

    def _play_outside(self, game: Game, white: IgsStanding, black: IgsStanding) -> None:
        """A game with a beginner or a professional in it, where a beginner's win still counts."""
        rules = self.settings.beginners
        right_board = (game.size or self.settings.rated.board) == self.settings.rated.board
        sides = ((game.white, white, black), (game.black, black, white))
        if rules.rated_for_opponent and right_board and {white.outside, black.outside} == {BEGINNER, None}:
            self._rate(game, white, black)
        else:
            for player, own, other in sides:
                if own.outside != BEGINNER:
                    self.skip(game, Reason("igs.outside", rank=own.outside or other.outside or ""), (player,))
        for player, own, _ in sides:
            if own.outside == BEGINNER:
                self._count_win(game, player, own, game.points(player) == 1 and (rules.any_board or right_board))

    def _count_win(self, game: Game, player: PlayerId, own: IgsStanding, won: bool) -> None:
        if self.is_history(player, game):
            return self.skip_history(player, game)
        own.beginner_wins += won
        scale, needed = self.settings.scale, self.settings.beginners.wins
        if own.beginner_wins < needed:
            return self.skip(game, Reason("igs.beginner", wins=own.beginner_wins, needed=needed), (player,))
        own.outside, own.step, own.points, own.valid_games = None, 0, scale.entry, 0
        if player in self.watched:
            reason = Reason("igs.graduated", wins=needed, rank=shown_rank(scale, own), points=own.points)
            self.changes.append(Change(player, game.date, game, None, own.points, reason, rated=False))
        return None

    def _work_out_mismatch(self, gap: int, stones: int | None, komi: float | None) -> tuple[int, Reason | None]:
        """In White's favour, in half levels; and why, if it leaves the game unrated."""
        mismatch = gap - worth(self.settings.handicap, stones, komi)
        rated, apart, off = self.settings.rated, abs(gap) / 2, abs(mismatch) / 2
        if apart > (widest_proper := (len(self.settings.handicap.proper) - 1) / 2):
            return mismatch, Reason("igs.past_the_table", gap=apart, most=widest_proper)
        if off and apart > rated.widest_gap:
            return mismatch, Reason("igs.wide_gap", gap=apart, most=rated.widest_gap, mismatch=off)
        if off > rated.worst_mismatch:
            return mismatch, Reason("igs.wrong_handicap", mismatch=off, most=rated.worst_mismatch)
        return mismatch, None

    def _rate(self, game: Game, white: IgsStanding, black: IgsStanding) -> None:
        scale = self.settings.scale
        gap = half_levels(scale, white) - half_levels(scale, black)
        mismatch, unrated = self._mismatch(gap, game.handicap, game.komi)
        if unrated:
            self._lost_to_blank_komi += game.komi is None and abs(gap) < len(self.settings.handicap.proper)
            if self.watched:
                self.skip(game, unrated, [player for player in game.players if not self.states[player].outside])
            return
        old_white, old_black = (replace(white), replace(black)) if self.watched else (white, black)
        score, white_was_established = WHITE_SCORE[game.result], white.established
        self._move(game, game.white, white, old_black, black.established, score, mismatch)
        self._move(game, game.black, black, old_white, white_was_established, 1.0 - score, -mismatch)

    def _move(
        self,
        game: Game,
        player: PlayerId,
        own: IgsStanding,
        opponent: IgsStanding,
        against_established: bool,
        score: float,
        edge: int,
    ) -> None:
        """`edge` is the mismatch in this player's favour. `opponent` serves only the reason."""
        settings, scale = self.settings, self.settings.scale
        if own.outside:
            return None
        if self.is_history(player, game):
            return self.skip_history(player, game)
        if not against_established and (own.established or not settings.entering.provisional_pairs_move):
            return self.skip(game, _PROVISIONAL_OPPONENT, (player,))
        before, old_rank = own.points, shown_rank(scale, own) if player in self.watched else None
        if valid := against_established or settings.entering.provisional_pairs_are_valid:
            own.established = own.established or own.valid_games + 1 >= settings.entering.valid_games
        recent = self._take(own, self._changes(score, edge), game.date, valid)
        if old_rank:
            base, multiplier, change = self._step(score, edge, recent)
            reason = sentences(
                game_reason(score, shown_rank(scale, opponent), edge, base, recent, multiplier, change),
                Reason("igs.end_of_scale", points=own.points) if own.points != before + change else None,
                None if valid else Reason("igs.not_valid"),
                rank_change(old_rank, shown_rank(scale, own)),
            )
            self.changes.append(Change(player, game.date, game, before, own.points, reason))
        return None

    def _take(self, own: IgsStanding, changes: list[int], day: date, valid: bool) -> int:
        """Applies a game's change, which depends on the player's number of recent games. Returns that number."""
        scale, rules, days, today = self.settings.scale, self.settings.points, own.recent, day.toordinal()
        recent = len(days) - bisect_right(days, today - rules.recent_days)
        points = own.points = own.points + changes[recent if recent < rules.regular_games else -1]
        if points // scale.per_rank != own.step:
            own.points, own.step = scale.place(points, own.step)
        own.games += 1
        own.last_played = day
        if valid:
            days.append(today)
            if len(days) > rules.regular_games:
                del days[0]
            own.valid_games += 1
        return recent

    def _stakes(self, game: Game, gap: int) -> tuple[list[int], list[int]] | None:
        """White's changes and Black's, unless the game is unrated."""
        rated, (mismatch, unrated) = self.settings.rated, self._mismatch(gap, game.handicap, game.komi)
        if unrated or why_unrated(rated, game) or (game.size or rated.board) != rated.board:
            return None
        score = WHITE_SCORE[game.result]
        return self._changes(score, mismatch), self._changes(1 - score, -mismatch)

    def _work_out_changes(self, score: float, edge: int) -> list[int]:
        """For each number of recent games, up to that of a regular player."""
        return [self._step(score, edge, recent)[2] for recent in range(self.settings.points.regular_games + 1)]

    def _work_out_step(self, score: float, edge: int, recent: int) -> tuple[float, float, int]:
        """The table's points, the multiplier for few recent games, and their rounded product."""
        rules = self.settings.points
        likely, upset = rules.favourite_wins[abs(edge)], rules.favourite_loses[abs(edge)]
        win, loss = (likely, upset) if edge > 0 else (upset, likely) if edge < 0 else (likely, likely)
        base = score * win - (1 - score) * loss if score != 0.5 or rules.draws_move else 0
        share = min(recent, rules.regular_games) / rules.regular_games
        multiplier = rules.idle_multiplier - (rules.idle_multiplier - 1) * share
        return base, multiplier, round_half_away(base * multiplier)


_PROVISIONAL_OPPONENT = Reason("igs.provisional_opponent")


def why_unrated(rated: RatedSettings, game: Game) -> Reason | None:
    """Why a game counts for nobody, not even as a beginner's win."""
    too_short = game.moves is not None and game.moves < rated.least_moves
    return never_rated(game) or (Reason("igs.too_short", least=rated.least_moves) if too_short else None)


def game_reason(
    score: float, opponent: Rank, edge: int, base: float, recent: int, multiplier: float, change: int
) -> Reason:
    """`edge` is the mismatch in the player's favour, in half levels."""
    if edge > 0:
        game = Reason("igs.favourite", outcome=outcome(score), opponent=opponent, levels=edge / 2, points=float(base))
    elif edge < 0:
        game = Reason("igs.underdog", outcome=outcome(score), opponent=opponent, levels=-edge / 2, points=float(base))
    else:
        game = Reason("igs.proper", outcome=outcome(score), opponent=opponent, points=float(base))
    faster = Reason("igs.multiplied", count=recent, multiplier=multiplier, change=change) if multiplier != 1 else None
    return sentences(game, faster)


def rank_change(before: Rank, after: Rank) -> Reason | None:
    if after.level > before.level:
        return Reason("igs.promoted", rank=after)
    if after.level < before.level:
        return Reason("igs.demoted", rank=after)
    return Reason("igs.established", rank=after) if before.mark == "?" != after.mark else None


def goals(settings: IgsSettings, standing: IgsStanding) -> list[Reason]:
    scale, marks = settings.scale, bar(settings.scale, standing)
    if marks is None:
        to_win = settings.beginners.wins - standing.beginner_wins
        is_beginner = standing.outside is not None and standing.outside.grade is Grade.BEGINNER
        return [Reason("igs.goal_wins", count=to_win, rank=scale.weakest)] if is_beginner else []
    found = []
    if not standing.established:
        found.append(Reason("igs.goal_valid", count=max(settings.entering.valid_games - standing.valid_games, 1)))
    if marks.promotion is not None:
        rank = scale.rank(standing.step + 1)
        found.append(Reason("igs.goal_up", count=marks.promotion - marks.points, rank=rank, points=marks.promotion))
    if marks.demotion is not None:
        found.append(Reason("igs.goal_down", rank=scale.rank(standing.step), points=marks.demotion))
    return found
