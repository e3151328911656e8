from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "changed": N_("Something has changed since the preview, so nothing was sent. Read it again, and then send."),
    "withdrawn": N_("This letter has nothing left to tell."),
    "not_published": N_("It waits until the family's page has been published."),
    # What families read
    "certificate_subject": N_("A new certificate"),
    "link_subject": N_("Your family's page"),
    "fees_subject": N_("Fees due"),
    "dear": N_("Dear {name},"),
    "hello": N_("Hello,"),
    "rank": N_("{name} has earned the certificate for {rank} at {event}."),
    "title": N_("{name} has earned the title {title} at {event}."),
    "attached": N_("The certificate is attached."),
    "once_paid": N_("You can have the certificate once its fee is paid."),
    "due": N_("Fees of {due} are due. Please pay at the school."),
    "entry_fee": N_("- {name}, entry to {event}: {due}"),
    "certificate_fee": N_("- {name}, certificate from {event}: {due}"),
    "refund": N_("The school also owes you a refund of {refund}. Ask it to set one against the other."),
    "link": N_("Your family's page shows the games and certificates of {names}:"),
    "link_to_come": N_("[The link is made when you send.]"),
    "keep_link": N_("Anybody with this link can read the page, so keep it in the family."),
    "stop_by_reply": N_("If you would rather not get these letters, reply to say so."),
    "stop_by_link": N_("If you would rather not get these letters, reply to say so, or open this link:"),
}
