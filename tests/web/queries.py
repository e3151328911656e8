from django.db import connection
from django.test.utils import CaptureQueriesContext


def queries(client, url):
    """How many queries a page takes once it is warm."""
    client.get(url)
    with CaptureQueriesContext(connection) as captured:
        assert client.get(url).status_code == 200
    return len(captured)
