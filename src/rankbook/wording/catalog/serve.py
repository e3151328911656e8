from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "running": N_("Rankbook is running at {url}"),
    "network": N_("Phones on the same network open {url}"),
    "folder": N_("The record book is in {folder}"),
    "first_run": N_("To set up the club, open this link. It works once, and makes whoever uses it the owner:"),
    "stop": N_("Keep this window open. Press Ctrl+C to stop."),
    "worker_ended": N_("A worker ended with the status {status}, and is started again."),
    "workers_on_sqlite": N_("Several workers need PostgreSQL. Set DATABASE_URL, or leave out --workers."),
    "not_started": N_("Rankbook could not start"),
    "never_started": N_("Rankbook was started already, but does not answer. Restart the computer, and try again."),
    "damaged": N_(
        "The record book is damaged, and cannot be opened. Start Rankbook again, and choose Restore a backup. "
        "The damaged book is kept as {file}."
    ),
    "fault": N_(
        "Rankbook ran into a fault of its own ({kind}). The record book is safe. Install Rankbook again, and if that "
        "does not help, send the file {log} to its makers."
    ),
    "filling": N_("Making up a season…"),
    "demo": N_("The demo is running at {url}. Its data is thrown away when it stops."),
    "demo_sign_in": N_("Sign in as “{username}” with the password “{password}”."),
    "port_in_use": N_(
        "Port {port} is in use. If Rankbook is running already, open {url}. Otherwise choose another with --port."
    ),
    "port_forbidden": N_("The system does not let Rankbook use port {port}. Choose one above 1024 with --port."),
    "bad_host": N_(
        "“{host}” is not an address of this computer. Leave out --host, or use --host 0.0.0.0 to let phones on the "
        "same network in."
    ),
}
