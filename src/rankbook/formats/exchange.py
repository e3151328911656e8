"""The signed files that schools send each other: an entry list, an event file, and an association's notice.

Each is one JSON object. Its `signature` is Ed25519 over the rest, written in ASCII with sorted keys and no spaces,
so a mail program that changes the line endings does no harm. A part that has its default is left out, so a default here
is as much a part of the format as a name is.
"""

import datetime as dt
import json
import re
from hashlib import sha256
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    PlainSerializer,
    PlainValidator,
    StringConstraints,
    ValidationError,
    model_validator,
)

from rankbook.model.events import Section, Setup, Sport
from rankbook.model.games import Kind, Result
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Note, Place, Reason, Refusal

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

FORMAT, VERSION = "rankbook-exchange", 1
MOST_MEGABYTES, MOST_CHILDREN, MOST_GAMES, MOST_IDS = 10, 2000, 20_000, 20
_MARK = re.compile(rb'"format"\s*:\s*"rankbook-exchange"')

_Rank = Annotated[Rank, PlainValidator(lambda rank: Rank.parse(str(rank))), PlainSerializer(str)]
_Text = Annotated[str, StringConstraints(max_length=200, pattern=r"^[^\x00]*$")]
_Name = Annotated[_Text, StringConstraints(min_length=1)]
_Count = Annotated[int, Field(ge=0, lt=10**9)]
_Serial = Annotated[str, StringConstraints(pattern=r"^[0-9A-Z]{4}(-[0-9A-Z]{4}){2}$")]
_Ids = Annotated[list[UUID], Field(min_length=1, max_length=MOST_IDS)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class HeldCertificate(_Part):
    rank: _Rank
    issuer: _Text = ""
    date: dt.date | None = None
    serial: _Serial | None = None


class Child(_Part):
    ids: _Ids
    """The sender's own for them, and then those that it has learnt from other books."""
    name: _Text = ""
    """Blank for one who was erased."""
    given_name: _Text = ""
    family_name: _Text = ""
    print_name: _Text = ""
    native_name: _Text = ""
    school: _Text = ""
    member: bool = False
    """Of the sender."""
    born: Annotated[str, StringConstraints(pattern=r"^([0-9]{4})?$")] = ""
    cga_number: Annotated[_Text, StringConstraints(max_length=40)] = ""
    rank: _Rank | None = None
    """At which they enter."""
    rating: float | None = None
    holds: HeldCertificate | None = None
    number: int | None = None
    section: str = ""
    correction: int = 0
    absent: list[_Count] = []


class SentGame(_Part):
    white: _Count
    """A place among the file's children, from 1."""
    black: _Count | None = None
    result: Result
    date: dt.date
    time: dt.time | None = None
    round: int | None = None
    table: int | None = None
    handicap: int | None = None
    komi: float | None = None
    size: int | None = None
    moves: int | None = None
    time_control: str = ""
    kind: Kind = Kind.NORMAL
    white_rank: _Rank | None = None
    black_rank: _Rank | None = None
    colours_known: bool = True
    requested: bool = False


class IssuedCertificate(_Part):
    serial: _Serial
    child: _Count
    rank: _Rank | None = None
    title_code: _Text = ""
    title: _Text = ""
    performance: _Count | None = None
    date: dt.date | None = None
    issued: AwareDatetime
    revoked: AwareDatetime | None = None

    @model_validator(mode="after")
    def _is_for_one_thing(self) -> Self:
        if bool(self.rank) == bool(self.title and self.title_code):
            raise ValueError("rank")
        return self


class FeeTotal(_Part):
    """Of an event's certificates, in hundredths."""

    currency: _Text
    charged: Annotated[int, Field(ge=0, lt=10**15)]
    passed_on: Annotated[int, Field(ge=0, lt=10**15)]


class _WithChildren(_Part):
    children: Annotated[list[Child], Field(max_length=MOST_CHILDREN)]

    @model_validator(mode="after")
    def _has_nobody_twice(self) -> Self:
        if len({child.ids[0] for child in self.children}) < len(self.children):
            raise ValueError("children")
        return self

    @property
    def numbered(self) -> dict[int, Child]:
        return dict(enumerate(self.children, 1))


class EntryList(_WithChildren):
    kind: Literal["entries"]
    event: _Name


class EventFile(_WithChildren):
    kind: Literal["event"]
    name: Annotated[str, StringConstraints(min_length=1, max_length=300)]
    sport: Sport | None = None
    start: dt.date | None = None
    end: dt.date | None = None
    place: str = ""
    country: str = ""
    size: int | None = None
    komi: float | None = None
    time_control: str = ""
    finished: bool = False
    partner: _Text = ""
    fees: Annotated[list[FeeTotal], Field(max_length=20)] = []
    certificates: Annotated[list[IssuedCertificate], Field(max_length=MOST_GAMES)] = []
    games: Annotated[list[SentGame], Field(max_length=MOST_GAMES)]
    sections: Annotated[list[Section], Field(max_length=100)] = []
    setup: Setup = Setup()

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        sides = {side for game in self.games for side in (game.white, game.black) if side is not None}
        if not sides.union(each.child for each in self.certificates) <= self.numbered.keys():
            raise ValueError("children")
        if len({each.serial for each in self.certificates}) < len(self.certificates):
            raise ValueError("certificates")
        return self


class AboutChild(_Part):
    ids: _Ids
    figures: dict[str, JsonValue]


class Notice(_Part):
    """From an association to one school. It names no child."""

    kind: Literal["notice"]
    school: _Name
    topic: _Name
    summary: dict[str, JsonValue] = {}
    children: Annotated[list[AboutChild], Field(max_length=MOST_CHILDREN)]


class Signer(_Part):
    id: UUID
    name: _Text
    key: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
    association: bool = False

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.key)

    @property
    def title(self) -> str:
        """A book that was never given a name goes by its fingerprint."""
        return self.name or self.fingerprint


class Envelope(_Part):
    sender: Signer
    id: UUID
    """The same in every revision."""
    revision: Annotated[_Count, Field(ge=1)]
    written: dt.date
    """The sender's own day."""
    signed_at: AwareDatetime
    """It decides which of two revisions is the later, since a restored backup uses their numbers again."""
    content: Annotated[EntryList | EventFile | Notice, Field(discriminator="kind")]


def new_secret() -> str:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    return Ed25519PrivateKey.generate().private_bytes_raw().hex()


def public_key(secret: str) -> str:
    return _private(secret).public_key().public_bytes_raw().hex()


def fingerprint(key: str) -> str:
    """Thirty digits, about 100 bits: digits can be read out over a telephone in any language."""
    digits = f"{int.from_bytes(sha256(bytes.fromhex(key)).digest()) % 10**30:030}"
    return " ".join(re.findall(".{5}", digits))


def is_exchange_file(start: bytes) -> bool:
    """Given a file's first kilobyte or more."""
    return bool(_MARK.search(start[:1024]))


def write_letter(letter: Envelope, secret: str) -> bytes:
    body = letter.model_dump(mode="json", exclude_defaults=True)
    body["content"] |= letter.content.model_dump(mode="json", include={"setup"})  # whole: its defaults may change
    content = signed(body, secret)
    if len(content) > MOST_MEGABYTES << 20:
        raise Refusal(too_large())
    return content


def signed(body: dict[str, Any], secret: str) -> bytes:
    whole = {"format": FORMAT, "version": VERSION, **body}
    whole["signature"] = _private(secret).sign(_canonical(whole)).hex()
    return json.dumps(whole, ensure_ascii=False, indent=1).encode() + b"\n"


def too_large() -> Reason:
    return Reason("exchange.too_large", megabytes=MOST_MEGABYTES, children=MOST_CHILDREN, games=MOST_GAMES)


def read_letter(content: bytes, name: str) -> Envelope:
    """Shows that the file is as its key signed it. Whose key that is, the record book must judge."""
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    def refusal(reason: Reason) -> Refusal:
        return Refusal(Note(reason, Place(name)))

    if len(content) > MOST_MEGABYTES << 20:
        raise refusal(too_large())
    try:
        whole = json.loads(content)
        if whole["format"] != FORMAT:
            raise ValueError(name)
        if whole["version"] > VERSION:
            raise refusal(Reason("exchange.newer", version=str(whole["version"])[:20], known=VERSION))
        signature = bytes.fromhex(whole.pop("signature"))
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(whole["sender"]["key"])).verify(signature, _canonical(whole))
    except (InvalidSignature, ValueError, TypeError, KeyError, RecursionError):
        raise refusal(Reason("exchange.altered")) from None
    try:
        return Envelope.model_validate_json(_canonical(whole))
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))[:100]
        raise refusal(too_large() if problem["type"] == "too_long" else Reason("exchange.wrong", part=where)) from None


def _private(secret: str) -> "Ed25519PrivateKey":
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(secret))


def _canonical(whole: object) -> bytes:
    return json.dumps(whole, sort_keys=True, separators=(",", ":")).encode()
