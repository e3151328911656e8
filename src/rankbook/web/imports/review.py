"""The review screen of every door: each line as it was understood, and a question wherever the matcher has one.

Give a `ReviewForm` to `imports/review.html` as `review`, inside a form of your own.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from rankbook.club.book.matching.answers import differences
from rankbook.club.book.matching.directory import FEDERATION_NUMBERS
from rankbook.club.book.matching.matcher import LEAVE_OUT, Answers, Candidate, Ground, MatchVerdict, PlayerMatch
from rankbook.club.book.players import present_players
from rankbook.model.players import Player
from rankbook.model.reasons import Reason
from rankbook.web.shell.forms import PlayerField, described
from rankbook.web.shell.words import say

_MOST_ASKED, _MOST_RENAMED = 500, 200
"""Django takes 1000 fields in a form."""
_MOST_SHOWN, _MOST_OFFERED, _MANY = 1000, 8, 3
_NEW, _OUT, _SAME = "new", "out", "same"
_SHOWN = ("name", "id", "native_name", "club", "school_class", "born", *FEDERATION_NUMBERS)


class ReviewRow(NamedTuple):
    number: int
    name: str
    particulars: str
    notes: list[str]
    known: str = ""
    """The club's player, in the same words."""
    is_ticked: bool = False


def particulars(player: Player) -> str:
    """All that a line says besides the name."""
    parts = (
        player.native_name,
        player.rank,
        player.rating and not player.rank and gettext("rating %(rating)d") % {"rating": player.rating},
        player.level,
        player.certificate and gettext("holds %(rank)s") % {"rank": player.certificate},
        player.club,
        player.school_class,
        player.section,
        player.born and gettext("born %(year)s") % {"year": player.born[:4]},
        *(f"#{number}" for kind in ("id", *FEDERATION_NUMBERS) if (number := getattr(player, kind))[:1] not in "#"),
    )
    return " · ".join(str(part) for part in parts if part)


def _as_known(candidate: Candidate) -> str:
    known = candidate.known
    cells: dict[str, Any] = {name: getattr(known.player, name) for name in _SHOWN}
    return particulars(Player(**cells, rank=[None, *known.ranks][-1], rating=[None, *known.ratings][-1]))


class ReviewForm(forms.Form):
    """`matches` are the matcher's before any answer, and `notes` say how a line was read.

    With `only_a_list` no game depends on a line, so it can be left out.
    """

    strangers = forms.TypedMultipleChoiceField(required=False, coerce=int)
    rest = forms.ChoiceField(
        label=_("Wherever I have not answered, and the club has one player of that name"),
        required=False,
        widget=forms.RadioSelect,
        choices={_SAME: _("It is the same child"), _NEW: _("It is another child")},
    )
    guests = forms.BooleanField(
        label=_("The new players are guests"),
        required=False,
        help_text=_("Guests are rated as opponents, and stay off the club's own lists."),
    )

    def __init__(
        self,
        data: Any,
        matches: Mapping[int, PlayerMatch],
        *,
        notes: Mapping[int, Sequence[Reason]] | None = None,
        only_a_list: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(data, **options)
        self.matches, self._notes, self._only_a_list = matches, notes or {}, only_a_list
        self.doubts = [number for number, match in matches.items() if match.verdict is MatchVerdict.ASK]
        near = [number for number, match in matches.items() if match.ground is Ground.NEAR]
        self._asked = dict.fromkeys([*self.doubts, *near][:_MOST_ASKED])
        for number in self._asked:
            self.fields[f"who-{number}"] = self._question(number, matches[number])
        if sum(map(self._is_either_or, self.doubts)) <= _MANY:
            del self.fields["rest"]
        strangers: Any = self.fields["strangers"]
        strangers.choices = [(number, "") for number in self._listed(MatchVerdict.SAME)]
        if (new := self._listed(MatchVerdict.NEW)) and present_players().exists():
            for number in new[:_MOST_RENAMED]:
                self.fields[f"also-{number}"] = PlayerField(label=matches[number].written.name, required=False)

    def _question(self, number: int, match: PlayerMatch) -> forms.ChoiceField:
        choices: dict[str, Any] = {}
        for candidate in match.candidates[:_MOST_OFFERED]:
            title = gettext("The club's %(name)s") % {"name": candidate.known.player.name}
            choices[str(candidate.id)] = described(title, _as_known(candidate))
        if match.erased:
            staying = _("Left out") if self._only_a_list else _("Their games are added, and no name or detail")
            choices[str(match.erased)] = described(_("The child who was erased"), staying)
        choices[_NEW] = described(_("Another child"), _("Added to the club"))
        if self._only_a_list and not match.erased:
            choices[_OUT] = described(_("Leave this line out"), _("Nothing is added"))
        notes = [self._doubt(match), *map(say, self._notes.get(number, ()))]
        return forms.ChoiceField(
            label=" · ".join(filter(None, (match.written.name, particulars(match.written)))),
            help_text=" ".join(notes),
            choices=choices,
            required=False,
            initial=_NEW if match.ground is Ground.NEAR else None,
            widget=forms.RadioSelect,
        )

    @staticmethod
    def _doubt(match: PlayerMatch) -> str:
        if match.ground is Ground.ERASED:
            return gettext("A player of this name was erased.")
        if match.ground is Ground.TWICE:
            return gettext("An earlier line has this name, and nothing tells the two apart.")
        if match.ground is Ground.AMONG_STRANGERS:
            return gettext("Only the name agrees, and most of this file's players are not the club's.")
        if match.ground is Ground.NEAR:
            return gettext("The club has a name that is nearly the same.")
        if len(match.candidates) > 1:
            count = len(match.candidates)
            text = ngettext("The club has %(count)d such player.", "The club has %(count)d such players.", count)
            return text % {"count": count}
        if found := differences(match, match.candidates[0]):
            return say(Reason("matching.line_has", differences=found))
        return gettext("Another line has this name too, and the club has one such player.")

    def _is_either_or(self, number: int) -> bool:
        match = self.matches[number]
        return match.ground in (Ground.CONFLICT, Ground.AMONG_STRANGERS) and len(match.candidates) == 1

    def _listed(self, verdict: MatchVerdict) -> list[int]:
        return [n for n, match in self.matches.items() if match.verdict is verdict and n not in self._asked]

    def clean(self) -> None:
        answers = self.answers()
        if unanswered := [number for number in self.doubts if number not in answers]:
            for number in unanswered:
                if number in self._asked and f"who-{number}" not in self.errors:
                    self.add_error(f"who-{number}", _("Choose one."))
            if not self.errors:
                raise forms.ValidationError(_("There are too many questions for one page. Divide the list."))
        chosen = [player for player in answers.values() if player and player != LEAVE_OUT]
        if self._only_a_list and len(set(chosen)) < len(chosen):
            raise forms.ValidationError(_("Two lines are answered as one player. Leave one of them out."))

    def answers(self) -> Answers:
        given = self.cleaned_data
        answers: dict[int, int | None] = dict.fromkeys(given.get("strangers", ()))
        for number in filter(self._is_either_or, self.doubts) if given.get("rest") else ():
            answers[number] = self.matches[number].candidates[0].id if given["rest"] == _SAME else None
        for field in (*self.questions(), *self.newcomers()):
            if answer := given.get(field.name):
                chosen = None if answer == _NEW else LEAVE_OUT if answer == _OUT else int(answer)
                answers[int(field.name.partition("-")[2])] = chosen
        return answers

    def questions(self) -> list[forms.BoundField]:
        return [self[f"who-{number}"] for number in self._asked]

    def newcomers(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("also-")]

    def names_a_newcomer(self) -> bool:
        return any(field.value() for field in self.newcomers())

    def groups(self) -> dict[str, dict[str, Any]]:
        """The lines that need no answer: the known and the new, each with its count and its first rows."""
        listed = {"known": self._listed(MatchVerdict.SAME), "new": self._listed(MatchVerdict.NEW)}
        return {name: {"count": len(found), "rows": self.rows(found[:_MOST_SHOWN])} for name, found in listed.items()}

    def asked_rows(self) -> list[ReviewRow]:
        """For a look without the questions."""
        return [row._replace(notes=[self._doubt(self.matches[row.number])]) for row in self.rows(self._asked)]

    def rows(self, numbers: Iterable[int]) -> list[ReviewRow]:
        ticked, rows = set(self["strangers"].value() or ()), []
        for number in numbers:
            match, notes, known = self.matches[number], list(map(say, self._notes.get(number, ()))), ""
            if candidate := match.candidate:
                known = " · ".join(filter(None, (candidate.known.player.name, _as_known(candidate))))
                notes += [gettext("As you answered before.")] * (match.ground is Ground.REMEMBERED)
            elif match.player:
                known = gettext("An erased player, who stays erased")
            rows.append(
                ReviewRow(number, match.written.name, particulars(match.written), notes, known, str(number) in ticked)
            )
        return rows
