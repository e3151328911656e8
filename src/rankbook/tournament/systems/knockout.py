"""A knock-out: a seeded bracket, with a match for third place, a plate and groups before it if they are wanted.

A round is one sitting, in which nobody has more than one game. So a match of several games takes several rounds.
The bracket is never stored: it follows from the seeds and the games, and a corrected result redraws it.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from string import ascii_uppercase

from rankbook.model.events import Competitor, KnockoutRules, Pairing, Sport, Stage, System
from rankbook.model.games import Game, Result
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Reason, Refusal, sentences, some
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.bracket import BracketMatch, Draws, Part, bracket_order, of_section
from rankbook.tournament.draw import Draw, bye
from rankbook.tournament.pairing.history import EarlierRounds
from rankbook.tournament.sections import by_section, moved
from rankbook.tournament.standings import standings
from rankbook.tournament.systems import Field, PairingSystem, Placed, Setting, system_of
from rankbook.tournament.systems.round_robin import table_rounds
from rankbook.tournament.tournament import Tournament


class Knockout(PairingSystem):
    settings = frozenset({Setting.HANDICAP, Setting.TEAMS, Setting.BRACKET})
    seats_everybody = False
    own_score = Reason("knockout.score")

    def check(self, tournament: Tournament, players: Sequence[Competitor]) -> list[Reason]:
        rules = tournament.setup.knockout or KnockoutRules()
        for members in by_section(tournament, tournament.entrants).values():
            if rules.groups and len(members) < rules.groups * max(rules.qualifiers, 2):
                raise Refusal(Reason("knockout.groups_too_small", count=len(members), groups=rules.groups))
        return []

    def pair(self, field: Field) -> Draw:
        if field.fixed:
            raise Refusal(Reason("knockout.nothing_by_hand"))
        starters = [*field.players] if field.round == 1 else None
        cup = Cup(field.history.tournament, field.section, starters)
        if cup.strays:
            raise Refusal(Reason("knockout.strays", games=some([cup.label(game) for game in cup.strays])))
        if field.round < cup.stages[-1].first_round:
            return cup.pair_groups(field)
        pairings = list(cup.pair_bracket(field.history, field.players))
        notes = (
            []
            if pairings
            else [Reason("knockout.section_over", section=field.section) if field.section else Reason("knockout.over")]
        )
        if late := [p for p in field.players if p not in cup.starters and not field.history.tournament.cards[p]]:
            notes.append(Reason("knockout.too_late", names=some([field.tournament.name(player) for player in late])))
        return Draw.of(field.round, pairings, notes)

    def start_order(self, tournament: Tournament) -> list[Competitor]:
        return tournament.by_strength()

    def planned_rounds(self, tournament: Tournament, rules: CgaSettings | None = None) -> int:
        """If every match takes all its games, and none a play-off."""
        return max((cup.rounds_needed for cup in cups(tournament)), default=0)

    def is_finished(self, tournament: Tournament, rules: CgaSettings | None = None) -> bool:
        return all(cup.is_finished for cup in cups(tournament))

    def score(self, tournament: Tournament, after: int | None = None) -> dict[Competitor, float]:
        placed = self.places(tournament, tournament.last_round if after is None else after)
        return dict.fromkeys(tournament.entrants, 0.0) | {it.player: it.score for it in placed}

    def places(self, tournament: Tournament, after: int) -> list[Placed]:
        return [placed for cup in cups(tournament.before(after + 1)) for placed in cup.places()]

    def bracket(self, tournament: Tournament) -> list[BracketMatch]:
        return [match for cup in cups(tournament) for match in cup.matches]

    def void_games(self, tournament: Tournament) -> list[Game]:
        return [game for cup in cups(tournament) for game in cup.strays]


SYSTEM = Knockout()


def cups(tournament: Tournament) -> list["Cup"]:
    return [Cup(tournament, section) for section in by_section(tournament, tournament.entrants)]


class Cup:
    """One section's knock-out, as far as it has been played. `starters` are by default those of round 1."""

    def __init__(self, tournament: Tournament, section: str, starters: Collection[Competitor] | None = None) -> None:
        self.tournament, self.rules = tournament, tournament.setup.knockout or KnockoutRules()
        members = [player for player in tournament.by_strength() if tournament.entries[player].section == section]
        if self.rules.groups:  # whoever misses a game in a group keeps their seat in it
            starters = [
                p
                for p in members
                if not tournament.last_round or 1 in tournament.cards[p] or tournament.is_absent(p, 1)
            ]
        entered = set(tournament.present(1) if starters is None else starters)
        self.starters = [player for player in members if player in entered]
        self.groups = _dealt(self.starters, min(self.rules.groups, len(self.starters), len(ascii_uppercase)))
        in_groups = table_rounds(self._group_stage()) if self.groups else 0
        self.stages = [*[Stage(System.ROUND_ROBIN, 1)] * bool(in_groups), Stage(System.KNOCKOUT, in_groups + 1)]
        self.tables = self._group_tables(in_groups)
        groups_over = tournament.last_round >= in_groups and not tournament.before(in_groups + 1).missing_results()
        seeds: Sequence[Competitor | None] = self.starters
        if self.groups:
            through = _seeded([table[: self.rules.qualifiers] for table in self.tables])
            seeds = through if groups_over else [None] * len(through)
        later = (game for game in tournament.games if (game.round or 0) > in_groups and game.black != NOBODY)
        draws = Draws(
            tournament, section, [game for game in later if tournament.entries[game.white].section == section]
        )
        self.matches = draws.bracket(Part.MAIN, seeds)
        self.matches += self._for_third(draws)
        self.matches += self._plate(draws, seeds)
        self.strays = draws.left_over()
        """Games that the bracket does not call for, as after an earlier result was corrected."""

    @property
    def is_finished(self) -> bool:
        return all(match.winner is not None for match in self.matches)

    @property
    def still_in(self) -> set[Competitor | None]:
        """Those who may have another game."""
        waiting = [match for match in self.matches if match.winner is None]
        plate_to_come = self.rules.plate and not any(match.part is Part.PLATE for match in self.matches)
        if any((it.depth == 1 and None in it.sides) or (it.depth <= 2 and plate_to_come) for it in waiting):
            return {*self.starters}
        return {side for match in waiting for side in match.sides}

    @property
    def rounds_needed(self) -> int:
        depth = max((match.depth for match in self.matches if match.part is Part.MAIN), default=0)
        return self.stages[-1].first_round - 1 + depth * self.rules.games

    def label(self, game: Game) -> Reason:
        white, black = map(self.tournament.name, game.players)
        return Reason("knockout.game_label", round=game.round or 0, white=white, black=black)

    def group_points(self) -> Iterator[tuple[Reason, list[tuple[Competitor, float]]]]:
        """Each group's name, and its table."""
        cards = self.tournament.before(self.stages[-1].first_round).cards
        for letter, table in zip(ascii_uppercase, self.tables, strict=False):
            title = of_section(Reason("cups.group", group=letter), self.tournament.entries[table[0]].section)
            yield title, [(p, sum(it.points(p) for it in cards[p].values() if it.black != NOBODY)) for p in table]

    def _group_stage(self) -> Tournament:
        letters = {
            player: letter for letter, group in zip(ascii_uppercase, self.groups, strict=False) for player in group
        }
        part = moved(self.tournament.among(letters), letters).with_setup(system=System.ROUND_ROBIN, cycles=1)
        return part.with_entries({p: replace(part.entries[p], number=n) for n, p in enumerate(self.starters, 1)})

    def _group_tables(self, after: int) -> list[list[Competitor]]:
        """Each group in order: by a round robin's standings, or for teams by match and game points. Then by seed."""
        if not self.groups:
            return []
        if event := self.tournament.team_event:
            last = min(after, self.tournament.last_round)
            return [sorted(group, key=lambda team: event.totals(team, last), reverse=True) for group in self.groups]
        places = {row.player: row.place for row in standings(self._group_stage().before(after + 1)).rows}
        return [sorted(group, key=lambda player: places.get(player, math.inf)) for group in self.groups]

    def _for_third(self, draws: Draws) -> list[BracketMatch]:
        semi_finals = [match for match in self.matches if match.left == 4]
        if not self.rules.third_place or not semi_finals:
            return []
        return [draws.match(Part.THIRD, semi_finals[0].depth + 1, 2, (semi_finals[0].loser, semi_finals[1].loser))]

    def _plate(self, draws: Draws, seeds: Sequence[Competitor | None]) -> list[BracketMatch]:
        """For those who lost the first match that they played, unless that leaves them second, third or fourth."""
        smallest = 8 if self.rules.third_place else 4
        early = [it for it in self.matches if it.part is Part.MAIN and it.depth <= 2 and it.left >= smallest]
        first = [match for match in early if match.depth == 1]
        fresh = {match.winner for match in first if not match.was_played} - {NOBODY}
        deciding = first + [match for match in early if match.depth == 2 and fresh.intersection(match.sides)]
        if not self.rules.plate or any(match.winner is None for match in deciding):
            return []
        losers = {it.loser for it in deciding if it.was_played and (it.depth == 1 or it.loser in fresh)}
        return draws.bracket(Part.PLATE, [seed for seed in seeds if seed in losers])

    def pair_groups(self, field: Field) -> Draw:
        stage, pairings = self._group_stage(), []
        for letter, group in zip(ascii_uppercase, self.groups, strict=False):
            if present := [player for player in group if player in field.players]:
                own = replace(field, tournament=stage, section=letter, players=present)
                where = Reason("knockout.group", group=letter)
                draw = system_of(self.stages[0].system).pair(own)
                pairings += [replace(it, table=None, reason=sentences(where, it.reason)) for it in draw.pairings]
        return Draw.of(field.round, pairings)

    def pair_bracket(self, history: EarlierRounds, present: Collection[Competitor]) -> Iterator[Pairing]:
        """The next game of each open match. A later stage waits until the one before it is over."""
        for part in Part:
            waiting = [match for match in self.matches if match.part is part and match.winner is None]
            depth = min((match.depth for match in waiting), default=0)
            for match in waiting:
                one, other = match.sides
                if match.depth == depth and one is not None and other is not None:
                    yield self._next_game(match, history.in_colour_order(one, other), present)
        for match in self.matches if history.round == self.stages[-1].first_round else ():
            player, seed = match.sides[0], match.seeds[0]
            if match.part is Part.MAIN and seed and match.is_bye and player is not None and player in present:
                yield bye(player, Reason("knockout.bye", name=self.tournament.name(player), seed=seed))

    def _next_game(
        self, match: BracketMatch, two: tuple[Competitor, Competitor], present: Collection[Competitor]
    ) -> Pairing:
        rules, name, played = self.rules, self.tournament.name, len(match.games)
        white, black = (match.games[-1].black, match.games[-1].white) if played else two
        why = [Reason("knockout.stage", stage=match.title)]
        if match.depth == 1 and match.part is Part.PLATE:
            why.append(Reason("knockout.both_lost_first"))
        elif match.seeds[0] and match.seeds[1]:
            why.append(Reason("knockout.seeds", high=match.seeds[0], low=match.seeds[1]))
        elif match.part is Part.THIRD:
            why.append(Reason("knockout.both_lost"))
        else:
            why.append(Reason("knockout.both_through"))
        pairing, playoff = Pairing(white, black), (played - rules.games) // 2
        if played < rules.games:
            why += [Reason("knockout.game_of", game=played + 1, games=rules.games)] * (rules.games > 1)
        elif playoff < len(rules.playoffs):
            why.append(Reason("knockout.playoff", game=(played - rules.games) % 2 + 1, clock=rules.playoffs[playoff]))
            pairing = replace(pairing, time_control=rules.playoffs[playoff])
        elif self.tournament.team_event:
            why.append(Reason("knockout.replay"))
        elif self.tournament.sport is Sport.GO:
            komi = self.tournament.event.komi
            why.append(Reason("knockout.decider"))
            pairing = replace(pairing, komi=None if komi is None else math.ceil(komi) - 0.5)
        else:
            why.append(Reason("knockout.armageddon", name=name(black)))
            pairing = replace(pairing, time_control=rules.armageddon)
        if away := tuple(name(player) for player in (white, black) if player not in present):
            forfeits = {(True, False): Result.WHITE_BY_FORFEIT, (False, True): Result.BLACK_BY_FORFEIT}
            pairing = replace(pairing, result=forfeits.get((white in present, black in present), Result.BOTH_LOSE))
            why.append(Reason("knockout.absent", names=away))
        return replace(pairing, reason=sentences(*why))

    def places(self) -> Iterator[Placed]:
        """By how far each got in the main bracket, then by the match for third place or the plate, then in a group."""
        own: dict[Competitor | None, list[BracketMatch]] = defaultdict(list)
        for match in self.matches:
            for side in match.sides:
                own[side].append(match)
        in_group = {player: place for table in self.tables for place, player in enumerate(table, 1)}

        def reach(player: Competitor, *parts: Part) -> float:
            matches = [match for match in own[player] if match.part in parts]
            lost = [match.depth for match in matches if match.winner not in (None, player)]
            return lost[0] if lost else math.inf if matches else 0

        def merit(player: Competitor) -> tuple[float, float, int]:
            group = 0 if own[player] else -in_group.get(player, 0)
            return reach(player, Part.MAIN), reach(player, Part.THIRD, Part.PLATE), group

        place = 1
        for _, level in groupby(sorted(self.starters, key=merit, reverse=True), key=merit):
            tie = list(level)
            for player in tie:
                won = sum(match.winner == player and not match.is_bye for match in own[player])
                yield Placed(player, place, len(tie) > 1, won, self._how_far(player, own[player], in_group.get(player)))
            place += len(tie)

    def _how_far(self, player: Competitor, matches: Sequence[BracketMatch], in_group: int | None) -> Reason:
        name = self.tournament.name(player)
        if not matches:
            return (
                Reason("knockout.in_group", name=name, place=in_group)
                if in_group
                else Reason("knockout.alone", name=name)
            )
        said = []
        for last in {match.part: match for match in matches}.values():
            if last.winner is None:
                said.append(Reason("knockout.is_in", name=name, stage=last.title))
            elif last.winner == player:
                said.append(Reason("knockout.won", name=name, stage=last.title))
            elif last.winner == NOBODY:
                said.append(Reason("knockout.both_out", name=name, stage=last.title))
            else:
                said.append(
                    Reason("knockout.lost", name=name, stage=last.title, winner=self.tournament.name(last.winner))
                )
        return sentences(*said)


def _dealt(seeds: Sequence[Competitor], count: int) -> list[list[Competitor]]:
    """Into groups of equal strength: A, B, C, C, B, A, A and so on."""
    turns = [*range(count), *reversed(range(count))]
    return [[seed for index, seed in enumerate(seeds) if turns[index % len(turns)] == group] for group in range(count)]


def _seeded(groups: Sequence[Sequence[Competitor]]) -> list[Competitor]:
    """The winners take the best seeds, then the runners-up, each in the other half from their group's winner."""
    order = bracket_order(sum(map(len, groups)))
    upper = set(order[: len(order) // 2])
    seeds: dict[int, Competitor] = {}
    wants_upper = [index % 2 == 0 for index in range(len(groups))]
    for place in range(max(map(len, groups))):
        tier = [(index, group[place]) for index, group in enumerate(groups) if place < len(group)]
        free = list(range(len(seeds) + 1, len(seeds) + len(tier) + 1))[:: -1 if place else 1]
        for index, player in tier:
            free.remove(seed := next((it for it in free if (it in upper) == wants_upper[index]), free[0]))
            seeds[seed], wants_upper[index] = player, seed not in upper
    return [seeds[seed] for seed in sorted(seeds)]
