"""Short ways to write players, games and edited rulebooks."""

import random
from datetime import date, timedelta

from rankbook.model.events import Event
from rankbook.model.games import Game, Games, Kind, Result
from rankbook.model.players import NOBODY, Player
from rankbook.model.ranks import Rank
from rankbook.model.record import Record
from rankbook.rulebooks import load_rulebook, parse_rulebook, preset_names, preset_text
from rankbook.rules.replay import final_changes, last_day, replay
from rankbook.rules.system import Everybody
from rankbook.wording import say

DAY = date(2025, 1, 10)
RATING_PRESETS = [name for name in preset_names() if load_rulebook(name).is_rating_system]


def rank(text):
    return Rank.parse(text) if text else None


def edited(preset, *replacements):
    """A preset with some of its text replaced, as a school would edit it."""
    text = preset_text(preset)
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new, 1)
    return parse_rulebook(text, "ours.toml")


class Season:
    """Players by name, and their games: `Season("sca", Ann={"rating": 1300}, Bo="3d").game("Ann", "Bo", "1-0")`."""

    def __init__(self, rules, /, **players):
        self.rulebook = load_rulebook(rules) if isinstance(rules, str) else rules
        self.record = Record(events={0: Event("Club night")})
        self.ids = {}
        for name, details in players.items():
            self.player(name, details)

    def player(self, name, details=None):
        if name not in self.ids:
            details = {"rank": rank(details)} if isinstance(details, str) else details
            details = {"rating": details} if isinstance(details, int | float) else details or {}
            self.ids[name] = len(self.ids)
            self.record.players[self.ids[name]] = Player(name, **details)
        return self.ids[name]

    def event(self, name, **details):
        self.record.events[len(self.record.events)] = Event(name, **details)
        return self

    def game(self, white, black, result, day=DAY, times=1, **details):
        day = DAY + timedelta(day) if isinstance(day, int) else day
        details.setdefault("event", len(self.record.events) - 1)
        game = Game(self.player(white), self.player(black) if black else NOBODY, Result(result), day, **details)
        self.record.games.extend([game] * times)
        return self

    def meets(self, name, opponents, results, day=DAY, **details):
        """Games as White against one fresh opponent each: `meets("Ann", [1400] * 3, "1=0")`."""
        for opponent, result in zip(opponents, results, strict=True):
            rival = f"Rival {len(self.ids)}"
            self.player(rival, opponent)
            self.game(name, rival, {"1": "1-0", "=": "1/2-1/2", "0": "0-1"}[result], day, **details)
        return self

    def play(self, as_of=None):
        self.system = self.rulebook.rating_system(self.record, Everybody())
        return {self.record.players[row.player].name: row for row in replay(self.system, self.record, as_of)}

    def __getitem__(self, name):
        return self.play()[name]

    def ratings(self, *names):
        listed = self.play()
        return [listed[name].rating for name in names]

    def reasons(self, name):
        self.play()
        return [say(change.reason) for change in final_changes(self.system.changes) if change.player == self.ids[name]]

    def goals(self, name):
        self.play()
        return [say(goal) for goal in self.system.goals(self.ids[name], self.system.peek(self.ids[name]))]

    def notes(self):
        self.play()
        return " ".join(say(note) for note in self.system.notes())

    def is_active(self, name, today=None):
        listing = self[name]
        return self.system.is_active(listing, today or last_day(self.record))


def busy_record(seed, games=300, players=24):
    """A seeded history with everything in it: overlapping events, newcomers, handicaps, byes and free games."""
    chance, record = random.Random(seed), Record(games=Games())
    for number in range(players):
        written = f"{chance.randint(8, 10)}k{chance.choice(['', '', '+', '?'])}" if number else "BC"
        rating = chance.choice([None, chance.randint(1000, 1100), chance.randint(1400, 1900)])
        record.players[number] = Player(f"Player {number}", rank=rank(written), rating=rating, born="2010")
    rows = []
    for event in range(max(games // 60, 1)):
        start = DAY + timedelta(chance.randint(0, 90))
        end = start + timedelta(chance.choice([0, 0, 2, 25]))
        record.events[event] = Event(f"Cup {event}", start=start, end=end)
        for _ in range(min(games, 60)):
            white, black = chance.sample(range(players), 2)
            result = Result(chance.choices(["1-0", "0-1", "1/2-1/2", "+/-", "*", "bye"], [9, 9, 2, 1, 1, 1])[0])
            day = start + timedelta(chance.randint(0, (end - start).days))
            details = {"handicap": chance.choice([None, None, 0, 2]), "komi": chance.choice([None, 6.5, 0.5])}
            details |= chance.choices([{}, {"moves": 3}, {"size": 13}, {"time_control": "3+2"}], [40, 1, 1, 1])[0]
            details |= {"kind": Kind.FREE} if chance.random() < 0.03 else {}
            rows.append(Game(white, NOBODY if result == "bye" else black, result, day, event=event, **details))
    record.games.extend(sorted(rows, key=lambda game: (game.date, game.event)))
    return record


def long_record(seed, low=False):
    """Three years of events that overlap or share a day, with promotions and players near the floor and the top."""
    chance, record, rows = random.Random(seed), Record(games=Games()), []
    ratings = [None, None, -890, -700, 900] if low else [None, None, 1405, 1450, 1900, 2390, 2700]
    for number in range(40):
        born = chance.choice(["", "1990", "2008"])
        details = {"rating": chance.choice(ratings), "games": chance.choice([None, 5]), "born": born}
        record.players[number] = Player(f"Player {number}", rank=Rank.at(-30), **details)
    for event in range(60):
        start = DAY + timedelta(35 * chance.randint(0, 30))
        end = start + timedelta(chance.choice([0, 0, 0, 35, 70, 400]))
        record.events[event] = Event(f"Cup {event}", start=start, end=end, rating_class=chance.choice(["A", "C", ""]))
        field = chance.sample(range(40), chance.choice([4, 12]))
        for day in chance.choices([start, end, end], k=2):
            for _ in range(10):
                result = Result(chance.choices(["1-0", "0-1", "1/2-1/2", "+/-"], [9, 9, 2, 1])[0])
                details = {"handicap": chance.choice([None, 3]), "size": chance.choice([None, 13])}
                details["black_rank"] = Rank.at(chance.randint(-30, -24)) if chance.random() < 0.1 else None
                rows.append(Game(*chance.sample(field, 2), result, day, event=event, **details))
    record.games.extend(sorted(rows, key=lambda game: (game.date, game.event)))
    return record
