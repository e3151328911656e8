import json

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from rankbook.cli import rankbook as command_line

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_federation_is_reached(monkeypatch):
    for federation in ("FIDE", "EGD", "AGA", "CFC"):
        monkeypatch.setenv(f"RANKBOOK_LIST_{federation}", "nowhere")


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings_parallel_suffix):
    """Has the tests' tables made as a new book's are, which is quicker than Django's migrating step by step."""
    from django.core.management.commands import migrate

    from rankbook.club import schema

    step_by_step = migrate.Command.handle

    def handle(command, *arguments, **options):
        schema.migrate()
        step_by_step(command, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(migrate.Command, "handle", handle)
        yield


class CommandLine:
    """Runs `rankbook` in this process, in an empty folder."""

    def __init__(self, folder):
        self.folder = folder

    def file(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def run(self, *args, input=None):
        return CliRunner().invoke(command_line, [str(arg) for arg in args], input=input, catch_exceptions=False)

    def ok(self, *args, input=None):
        done = self.run(*args, input=input)
        assert done.exit_code == 0, done.stderr
        return done

    def json(self, *args):
        return json.loads(self.ok(*args, "--format", "json").stdout)

    def refused(self, *args):
        """The message of a command that must exit 2 and print no result."""
        done = self.run(*args)
        assert (done.exit_code, done.stdout) == (2, "")
        return done.stderr


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return CommandLine(tmp_path)
