import csv
import json

from tests.club.awards import CHILDREN, SPRING
from tests.club.test_book_commands import rankbook


def test_an_event_is_issued_by_name_or_id_and_the_register_lists_it(tmp_path):
    last_year = "2024-03-01,Spring Cup,1,Ed Eng,Flo Fay,1-0\n"
    (tmp_path / "games.csv").write_text(SPRING + "2025-03-01,Spring Cup,4,Ann Ash,Bo Ash,*\n", encoding="utf-8")
    (tmp_path / "earlier.csv").write_text(SPRING.partition("\n")[0] + "\n" + last_year, encoding="utf-8")
    (tmp_path / "children.csv").write_text(CHILDREN, encoding="utf-8")
    data = ("--data", tmp_path / "club")
    rankbook("import", tmp_path / "games.csv", "--players", tmp_path / "children.csv", *data)

    def issued(*arguments):
        lines = json.loads(rankbook("issue", *arguments, "--format", "json", *data))["issued"]
        return [(line["name"], line["certificate"], line["fee"]) for line in lines]

    assert issued("spring  cup") == [("Cy Cole", "18k", 10)]
    rankbook("import", tmp_path / "earlier.csv", *data)
    assert "1 on 2025-03-01" in rankbook("issue", "Spring Cup", *data, status=2)
    assert "Spring Cup (1)" in rankbook("issue", "Sprung Cup", *data, status=2)
    assert issued("1", "--final", "--pdf", tmp_path / "all.pdf") == [("Ann Ash", "15k", 10), ("Bo Ash", "20k", 10)]
    assert (tmp_path / "all.pdf").read_bytes().startswith(b"%PDF")
    rows = list(csv.DictReader(rankbook("export", "--to", "certificates", *data).splitlines()))
    assert [
        (row["name"], row["certificate"], row["date"], row["event"], row["fee"], row["revoked"]) for row in rows
    ] == [
        (name, rank, "2025-03-01", "Spring Cup", "10", "")
        for name, rank in (("Cy Cole", "18k"), ("Ann Ash", "15k"), ("Bo Ash", "20k"))
    ]
