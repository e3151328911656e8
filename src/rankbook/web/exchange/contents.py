"""What a file holds, for `exchange/contents.html`: the sender and the receiver see the same."""

from collections import defaultdict
from typing import Any

from rankbook.club.fees.accounts import written
from rankbook.formats.exchange import EntryList, EventFile, Notice


def contents(file: EntryList | EventFile | Notice) -> dict[str, Any]:
    if isinstance(file, Notice):
        return {"file": file}
    issued, fees = defaultdict(list), ""
    if isinstance(file, EventFile):
        for certificate in file.certificates:
            issued[certificate.child].append(certificate)
        fees = written([(total.currency, total.charged) for total in file.fees]) if file.fees else ""
    children = sorted(file.numbered.items(), key=lambda item: (item[1].school, item[1].name))
    return {
        "file": file,
        "children": [(child, issued[number]) for number, child in children],
        "standing": sum(not each.revoked for listed in issued.values() for each in listed),
        "revoked": sum(bool(each.revoked) for listed in issued.values() for each in listed),
        "fees": fees,
    }
