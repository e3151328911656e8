"""`serve`, `demo`, `token` and `reset-password`, each as a process of its own."""

import re
import socket
import urllib.request

import pytest

from tests.web.serving import Served, rankbook, submit, visitor
from tests.web.test_first_run import FORM


def test_a_club_from_its_first_start_to_a_forgotten_password(tmp_path):
    data = ("--data", tmp_path / "club")
    with Served("serve", *data) as served:
        assert visitor().open(f"{served.url}/static/shell/base.css").headers.get_content_type() == "text/css"
        assert "no accounts yet" in rankbook("reset-password", *data).stderr
        assert "Sign out" in submit(served.first_run_link, FORM)
    token, password = rankbook("token", "Website", *data).stdout, rankbook("reset-password", *data).stdout
    with Served("serve", *data) as served:
        assert served.first_run_link is None
        assert "Sign out" in submit(f"{served.url}/account/sign-in/", {"username": "olive", "password": password[:-1]})
        asking = urllib.request.Request(
            f"{served.url}/api/v1/lists/sca", headers={"Authorization": f"Bearer {token[:-1]}"}
        )
        assert visitor().open(asking).status == 200


def test_a_port_in_use_is_refused_before_any_record_book_is_made(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in cli.refused("serve", "--port", port, "--data", "club")
    assert list(cli.folder.iterdir()) == []


def test_the_demo_says_how_to_sign_in_and_that_its_data_is_thrown_away():
    with Served("demo") as served:
        username, password = re.findall("“(.+?)”", served.said)
        home = submit(f"{served.url}/account/sign-in/", {"username": username, "password": password})
        assert "thrown away" in home and 'href="/players/' in home
        with pytest.raises(urllib.error.HTTPError) as missing:
            visitor().open(f"{served.url}/nowhere/")
        assert "thrown away" in missing.value.read().decode()
