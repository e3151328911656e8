"""A small children's event, and a chess open, to issue certificates for."""

from rankbook.club.awards import status
from rankbook.club.awards.models import Certificate
from rankbook.club.book import games, lists
from rankbook.club.book.models import EventRow, GameRow
from rankbook.club.fees import accounts
from rankbook.rulebooks import load_rulebook
from tests.club.book import TEACHER, id_of, load, new_list

CHILDREN = """name,rank,club,household,cga_rating,cga_games
Ann Ash,20k,Maple School,Ash,,
Bo Ash,20k,Maple School,Ash,,
Cy Cole,20k,Birch School,,,
Di Dunn,20k,,,,
Ed Eng,3d,Birch School,,,
Flo Fay,2d,Birch School,,,
"""
# Ann wins 3 (15k), Cy 2 (18k), Bo 1 (20k) and Di none.
SPRING = """date,event,round,white,black,result
2025-03-01,Spring Cup,1,Ann Ash,Bo Ash,1-0
2025-03-01,Spring Cup,1,Cy Cole,Di Dunn,1-0
2025-03-01,Spring Cup,1,Ed Eng,Flo Fay,1-0
2025-03-01,Spring Cup,2,Ann Ash,Cy Cole,1-0
2025-03-01,Spring Cup,2,Bo Ash,Di Dunn,1-0
2025-03-01,Spring Cup,3,Ann Ash,Di Dunn,1-0
2025-03-01,Spring Cup,3,Cy Cole,Bo Ash,1-0
"""


def spring_cup(results=SPRING, roster=CHILDREN):
    lists.adopt_rulebook(TEACHER, None, load_rulebook("cga"))
    load(results, roster=roster, sport="go")
    return EventRow.objects.get(name="Spring Cup").id


def chess_open():
    """Twenty players rated 1000. Star Pupil wins five games, a performance of 1417, which earns the first title."""
    new_list("sca")
    others = [f"Pawn {letter}" for letter in "ABCDEFGHIJKLMNOPQRS"]
    pairs = [("Star Pupil", other) for other in others[:5]] + list(zip(others[5::2], others[6::2], strict=True))
    rows = "".join(f"2025-04-05,Chess Open,{white},{black},1-0,10+0\n" for white, black in pairs)
    load("date,event,white,black,result,time_control\n" + rows, "open.csv", sport="chess")
    return EventRow.objects.get(name="Chess Open").id


def correct(white, black, result):
    games.correct_game(TEACHER, GameRow.objects.get(white=id_of(white), black=id_of(black)).id, result=result)


def certificate_of(name):
    return Certificate.objects.filter(player=id_of(name)).latest("id")


def fee_of(name, entry=False):
    """Their one fee for a certificate, or for an entry."""
    (fee,) = (fee for fee in accounts.every_fee(players=[id_of(name)]) if fee.is_entry == entry)
    return fee


def states(event):
    lines = status.event_awards(event).lines
    return {line.player.name: f"{line.state} {line.award.earned}".strip() for line in lines if line.state != "nothing"}
