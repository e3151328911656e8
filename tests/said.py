"""What Rankbook said, compared by a reason's key and figures, so that rewording a sentence breaks no test.

assert says(cli.refused("handicap", "3kk", "1d"), "handicap.not_a_rank", text="3kk")
assert season.goals("Ann") == [Said("fide.goal", count=1)]
"""

import html
import re
from string import Formatter

from rankbook import wording
from rankbook.model.reasons import Note, Reason, Refusal
from rankbook.wording.messages import Plural, WithRemedy

_ANY_FIGURE = r"[^\n]*?"


class Said:
    """Equals the reason of this key, or its English. A figure that is left out may be anything.

    A figure may be a `Said` itself, and `+` joins sentences that follow one another.
    """

    __hash__ = None

    def __init__(self, key, /, **figures):
        self._parts = [(key, figures)]

    def __add__(self, other):
        both = Said("")
        both._parts = self._parts + other._parts
        return both

    def __eq__(self, what):
        return bool(re.fullmatch(self.pattern(), _english(what)))

    def __repr__(self):
        return " + ".join(repr(Reason(key, **figures)) for key, figures in self._parts)

    def pattern(self):
        return r"\s+".join(_pattern(key, figures) for key, figures in self._parts)


def says(what, expected, /, **figures):
    """Whether a reason, note, refusal, page or command's output holds this key with these figures, or this `Said`."""
    expected = expected if isinstance(expected, Said) else Said(expected, **figures)
    return bool(re.search(rf"(?<!\w(?=\w))(?:{expected.pattern()})(?!(?<=\w)\w)", html.unescape(_english(what))))


def _english(what):
    return wording.say(what, "en") if isinstance(what, Reason | Note | Refusal) else what


def _pattern(key, figures):
    message, used = wording.message(key), set()

    def forms(words):
        return "(?:{})".format("|".join(map(filled, words[:2] if isinstance(words, Plural) else [words])))

    def filled(template):
        pattern = ""
        for words, name, spec, _ in Formatter().parse(template):
            pattern += _literal(words)
            if name:
                used.add(name)
                pattern += _figure(figures[name], spec) if name in figures else _ANY_FIGURE
        return pattern

    def chosen(words):
        """A count may be in no figure of the sentence, but only in its form."""
        if isinstance(words, Plural) and isinstance(count := figures.get(words.figure), int | float | tuple):
            used.add(words.figure)
            return words.one if (len(count) if isinstance(count, tuple) else count) == 1 else words.other
        return words

    cause, *remedies = [
        forms(chosen(it)) if it else "" for it in (message if isinstance(message, WithRemedy) else [message])
    ]
    assert used >= figures.keys(), f"{key} shows no figure {figures.keys() - used}"
    remedy = "|".join(rf"\s*{it}" if it else "" for it in remedies)
    return f"{cause}(?:{remedy})"


def _figure(figure, spec):
    if isinstance(figure, Said):
        return figure.pattern()
    return _literal(format(wording._show(figure, "en", on_page=False), spec))


def _literal(words):
    """A terminal or a PDF may break a line at any space."""
    return r"\s+".join(map(re.escape, words.split(" ")))
