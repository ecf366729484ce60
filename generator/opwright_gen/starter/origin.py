"""Where the running Opwright was installed from.

Opwright is not on PyPI, so a requirement of its bare name would install a stranger's package.
"""

from __future__ import annotations

import importlib.metadata
import json
from urllib.parse import quote, urlsplit


def opwright_requirement() -> str | None:
    """A requirement for this same folder, archive or commit, if the installer recorded it."""
    copies = importlib.metadata.distributions(name="opwright")
    record = next((copy.read_text("direct_url.json") for copy in copies), None)
    if record is None:
        return None
    origin = json.loads(record)
    url = _without_credentials(origin["url"])
    if vcs := origin.get("vcs_info"):
        # An older pip, such as Python 3.11's own, refuses a repository's URL that has no host.
        url = url.replace("file:///", "file://localhost/")
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if subdirectory := origin.get("subdirectory"):
        url += f"#subdirectory={subdirectory}"
    return f"opwright @ {quote(url, safe='%/:@+#=[]')}"


def _without_credentials(url: str) -> str:
    """A token may be the password, the user or in the query. Only SSH's user is no secret."""
    parts = urlsplit(url)
    user = f"{parts.username}@" if parts.scheme == "ssh" and parts.username else ""
    return f"{parts.scheme}://{user}{parts.netloc.rpartition('@')[2]}{parts.path}"
