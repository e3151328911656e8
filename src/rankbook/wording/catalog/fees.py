from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "none": N_("There are no fees to list. A fee falls due when its certificate is issued."),
    "list": N_("Certificate fees"),
    "receipt": N_("Receipt no. {number}"),
    "receipt_cancelled": N_("Receipt no. {number}: cancelled"),
    "event": N_("Event"),
    "school": N_("School"),
    "no_school": N_("No school given"),
    "name": N_("Name"),
    "certificate": N_("Certificate"),
    "certificates": N_("Certificates"),
    "revoked": N_("{earned} (revoked)"),
    "fee": N_("Fee"),
    "paid": N_("Paid"),
    "waived": N_("Waived"),
    "due": N_("Due"),
    "total": N_("Total"),
    "date": N_("Date"),
    "payer": N_("Received from"),
    "method": N_("Method"),
    "thanks": N_("With thanks."),
}
