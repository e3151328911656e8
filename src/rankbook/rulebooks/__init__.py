"""The TOML presets, and reading them or a school's edited copy into an engine's settings."""

import tomllib
from collections.abc import Container
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from rankbook.model.handicap import Handicap
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Note, Place, Reason, Refusal
from rankbook.model.record import Record
from rankbook.rulebooks.checking import Checker
from rankbook.rulebooks.toml_files import toml_text
from rankbook.rules.system import RatingSystem

_PRESETS = Path(__file__).parent / "presets"

# A rulebook's `engine` names the class that has its `settings_type`. Imported on use, since some need numpy.
_ENGINES = {
    "cga": "rankbook.rules.cga.engine:Cga",
    "egf": "rankbook.rules.egf.engine:Egf",
    "elo": "rankbook.rules.elo:Elo",
    "fide": "rankbook.rules.fide.engine:Fide",
    "glicko2": "rankbook.rules.glicko2.engine:Glicko2",
    "igs": "rankbook.rules.igs.engine:Igs",
    "ladder": "rankbook.rules.ladder.engine:Ladder",
    "sca": "rankbook.rules.sca.engine:Sca",
    "strength": "rankbook.rules.strength.engine:WholeHistory",
}

SettingsT = TypeVar("SettingsT")


@dataclass(frozen=True)
class Rulebook:
    """A checked rulebook. `text` is all that is needed to make it again."""

    name: str
    title: str
    engine: str
    settings: Any
    text: str

    @property
    def is_rating_system(self) -> bool:
        return issubclass(_engine_class(self.engine), RatingSystem)

    def rating_system(self, record: Record, watched: Container[PlayerId] = ()) -> RatingSystem[Any, Any]:
        """A replay of this record's players that has seen no game yet."""
        if not self.is_rating_system:
            raise Refusal(Reason("rulebook.no_ratings", name=self.name))
        system: RatingSystem[Any, Any] = _engine_class(self.engine)(
            self.settings, record.players, record.events, watched
        )
        return system

    @property
    def gives_titles(self) -> bool:
        return self.engine == "sca"

    @property
    def gives_handicaps(self) -> bool:
        return self.engine in ("cga", "igs")

    def handicap(self, one: Rank, other: Rank) -> Handicap:
        """The proper conditions for a game between two ranks."""
        if not self.gives_handicaps:
            raise Refusal(Reason("handicap.no_table", name=self.name))
        proper: Handicap = import_module(f"rankbook.rules.{self.engine}.ranks").handicap(self.settings, one, other)
        return proper

    def settings_as(self, kind: type[SettingsT]) -> SettingsT:
        """The settings, or a refusal if this rulebook is for another job."""
        if not isinstance(self.settings, kind):
            fitting = tuple(name for name in preset_names() if isinstance(load_rulebook(name).settings, kind))
            raise Refusal(Reason("rulebook.wrong_job", name=self.name, fitting=fitting))
        return self.settings


def preset_names() -> list[str]:
    return sorted(path.stem for path in _PRESETS.glob("*.toml"))


def preset_text(name: str) -> str:
    if name not in preset_names():
        raise Refusal(Reason("rulebook.unknown", name=name, presets=tuple(preset_names())))
    return (_PRESETS / f"{name}.toml").read_text(encoding="utf-8")


def load_rulebook(rules: str | Path) -> Rulebook:
    """A preset by its name, or a TOML rulebook by its path."""
    path = Path(rules)
    if isinstance(rules, str) and (rules.lower() in preset_names() or not (path.suffix or path.is_file())):
        return parse_rulebook(preset_text(rules.lower()), rules.lower())
    try:
        text = toml_text(path)
    except OSError as error:
        raise Refusal(Note(Reason("rulebook.unreadable", cause=error.strerror or ""), Place(str(rules)))) from error
    return parse_rulebook(text, str(rules))


def parse_rulebook(text: str, name: str) -> Rulebook:
    """Refuses with every wrong key and value at once."""
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Refusal(Note(Reason("rulebook.not_toml", cause=str(error)), Place(name))) from error
    engine, title = table.pop("engine", None), table.pop("title", name)
    if not isinstance(engine, str) or engine not in _ENGINES:
        raise Refusal(Note(Reason("rulebook.no_engine", engines=tuple(_ENGINES)), Place(name)))
    return Rulebook(
        name, str(title), engine, Checker(name, text).settings(_engine_class(engine).settings_type, table), text
    )


def _engine_class(engine: str) -> Any:
    module, _, name = _ENGINES[engine].partition(":")
    return getattr(import_module(module), name)
