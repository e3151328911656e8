"""How long 300 certificates take in each design, without and with QR codes: `python benchmarks/certificates.py`."""

import time
from datetime import date
from pathlib import Path

from rankbook.documents.certificates import Award, Design, Kind, Style, certificates_pdf
from rankbook.documents.issuer import read_school
from rankbook.model.ranks import Rank


def main() -> None:
    issuer = read_school(Path(__file__).parents[1] / "examples" / "school.toml").issuer
    for design in Design:
        for qr in (False, True):
            # typst remembers what it has laid out, so each run gets names of its own.
            awards = [
                Award(
                    Kind.GO_RANK,
                    f"Child {design} {qr} {number}",
                    Rank.at(-1 - number % 25),
                    "Spring Tournament",
                    date(2026, 4, 18),
                    verify_url=f"https://example.org/verify/{design}{number:08}" if qr else "",
                )
                for number in range(300)
            ]
            wall, cpu = time.perf_counter(), time.process_time()
            size = len(certificates_pdf(awards, issuer, Style(design=design)))
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            print(f"{design:8} {'QR' if qr else '':2} {wall:.2f} s, {cpu:.2f} s CPU, {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
