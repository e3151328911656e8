"""The owner's backups: where they go, downloading one, and restoring one."""

from collections.abc import Callable
from datetime import datetime
from io import BytesIO
from pathlib import Path
from tempfile import SpooledTemporaryFile

from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from rankbook.club import backups, safekeeping
from rankbook.club.accounts.links import find_link, first_run_link
from rankbook.club.accounts.models import Link
from rankbook.club.accounts.rights import Right
from rankbook.club.opening import restore_while_serving
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.settings import is_own_computer
from rankbook.web.shell.access import needs, public
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import optional_text, posted, refusals
from rankbook.web.shell.words import refusals_told

_BACKUP_IN_MEMORY = 50 << 20
"""Bytes. A club can then download its backup even when the disk is full."""


def _passphrase(label: object, help_text: object) -> forms.CharField:
    return optional_text(label, help_text=help_text, widget=forms.PasswordInput({"autocomplete": "new-password"}))


class ArrangementForm(forms.Form):
    second_folder = optional_text(
        gettext_lazy("Second folder"),
        500,
        help_text=gettext_lazy(
            "On a USB stick, or one that is synced to the cloud. On Windows, type the stick's letter, such as E:, or "
            "click the folder in File Explorer with Shift and the right button, choose “Copy as path”, and paste."
        ),
    )
    is_synced = forms.BooleanField(
        label=gettext_lazy("OneDrive, Dropbox or a program like them syncs this folder"), required=False
    )
    passphrase = _passphrase(
        gettext_lazy("Passphrase"),
        gettext_lazy("It locks the copies and downloads. Write it down: without it, nobody can open them."),
    )
    again = _passphrase(gettext_lazy("The passphrase again"), "")

    def clean(self) -> None:
        if self.cleaned_data.get("passphrase") != self.cleaned_data.get("again"):
            self.add_error("again", _("The two differ. Type both again."))


class RestoreForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("Backup file"),
        help_text=gettext_lazy(
            "Its name ends in .backup. Take one that you downloaded under Settings → Backups, or the latest in your "
            "second folder."
        ),
        widget=forms.FileInput({"accept": ".backup"}),
    )
    passphrase = _passphrase(gettext_lazy("Passphrase"), gettext_lazy("Only if the backup has one."))


@needs(Right.OWN)
def index(request: HttpRequest) -> HttpResponse:
    now = safekeeping.arrangement()
    form = ArrangementForm(posted(request), initial={"second_folder": now.second_folder, "is_synced": now.is_synced})
    if not is_own_computer():
        del form.fields["second_folder"], form.fields["is_synced"]
    if now.key:
        form.fields["passphrase"].label = _("A new passphrase")
    if form.is_valid():
        with refusals(form):
            passphrase = "" if "unlock" in request.POST else form.cleaned_data["passphrase"] or None
            said = {**form.initial, **form.cleaned_data}
            safekeeping.arrange(folder := said["second_folder"], passphrase, is_synced=said["is_synced"])
            messages.success(request, _("Saved, and a copy is in that folder now.") if folder else _("Saved."))
            return redirect("setup:backups")
    context = {
        "title": _("Backups"),
        "form": form,
        "now": now,
        "copied_at": now.copied_at and datetime.fromisoformat(now.copied_at),
        "kept": backups.kept(),
        "folder": backups.folder(),
        "own_computer": is_own_computer(),
        "restore_url": reverse("setup:restore") if is_own_computer() else "",
    }
    return render(request, "setup/backups.html", context)


@needs(Right.OWN)
@require_POST
def back_up_now(request: HttpRequest) -> HttpResponse:
    with refusals_told(request):
        safekeeping.back_up_now()
        messages.success(request, _("Backed up."))
    return redirect("setup:backups")


@needs(Right.OWN)
@require_POST
def download(request: HttpRequest) -> FileResponse:
    backups.dump(file := SpooledTemporaryFile(_BACKUP_IN_MEMORY))  # noqa: SIM115 (the response closes it)
    file.seek(0)
    safekeeping.note_download()
    if is_own_computer():
        messages.info(request, _("Move the backup that you downloaded off this computer, to a USB stick for example."))
    sent = BytesIO(backups.locked(file.read(), key)) if (key := safekeeping.arrangement().key) else file
    return FileResponse(sent, as_attachment=True, filename=f"rankbook-{club_of(request).today()}.backup")


@needs(Right.OWN)
def restore(request: HttpRequest) -> HttpResponse:
    return _restore(request, "shell/page.html", backups.present_contents)


@public
def restore_at_first_run(request: HttpRequest, secret: str) -> HttpResponse:
    find_link(Link.Purpose.FIRST_RUN, secret)
    return _restore(request, "shell/plain.html", lambda: None)


def _restore(request: HttpRequest, frame: str, present: Callable[[], backups.Contents | None]) -> HttpResponse:
    """Three steps at one address: choose a backup, see what it holds, and restore it."""
    if not is_own_computer():
        raise Refusal(Reason("backup.operator_restores"))
    name = request.POST.get("chosen") or request.GET.get("chosen")
    form = RestoreForm(posted(request), request.FILES) if request.method == "POST" and not name else RestoreForm()
    context = {"title": _("Restore a backup"), "frame": frame, "form": form, "kept": backups.kept()}
    if form.is_valid():
        with refusals(form):
            upload = form.cleaned_data["file"]
            name = backups.take_upload(upload.read(), upload.name, form.cleaned_data["passphrase"]).name
            return redirect(f"{request.path}?chosen={name}")
        form.add_error("file", _("Choose the file again."))  # a browser forgets it
    zone = timezone.get_current_timezone()
    if name:
        with refusals_told(request):
            path = backups.named(name)
            if request.method == "POST":
                return _restored(request, path)
            with backups.opened_backup(path) as backup:
                holds, now = backup.contents(), present()
            context |= {"chosen": name, "holds": holds, "present": now}
            zone = (now or holds).time_zone  # a club that is not set up yet has none
    with timezone.override(zone):
        return render(request, "setup/restore.html", context)


def _restored(request: HttpRequest, path: Path) -> HttpResponse:
    notes = restore_while_serving(path)
    logout(request)
    context = {"title": _("The backup is restored"), "notes": notes, "first_run": first_run_link()}
    has_moved = not notes and path.suffix != ".backup"  # an upload, which replaced no book
    return render(request, "setup/restored.html", context | {"club": None, "has_moved": has_moved})
