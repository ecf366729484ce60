"""Opwright is never asked for by its bare name, and its extras fit each platform."""

import json
import re
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.conftest import ROOT
from tests.project import run_cli

GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc123", "requested_revision": "main"}}


@pytest.fixture
def init_after_install(tmp_path, monkeypatch):
    def init(record):
        info = tmp_path / "site/opwright-0.1.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Name: opwright\nVersion: 0.1.0\n")
        if record:
            (info / "direct_url.json").write_text(json.dumps(record))
        monkeypatch.syspath_prepend(info.parent)
        result = run_cli("init", tmp_path / "new_ops")
        settings = tomllib.loads((tmp_path / "new_ops/pyproject.toml").read_text())
        return settings["project"]["dependencies"], result.stderr

    return init


@pytest.mark.parametrize(
    ("url", "details", "expected"),
    [
        ("file:///my%20code/ow", {"dir_info": {"editable": True}}, "file:///my%20code/ow"),
        ("file:///C:/ow.whl", {"archive_info": {}}, "file:///C:/ow.whl"),
        ('file:///a "b"/{c}', {"dir_info": {}}, "file:///a%20%22b%22/%7Bc%7D"),
        ("https://me:secret@a.test/o.whl?key=secret", {"archive_info": {}}, "https://a.test/o.whl"),
        ("https://secret@a.test:8443/ow.git", GIT, "git+https://a.test:8443/ow.git@abc123"),
        ("ssh://git:secret@a.test/ow.git", GIT, "git+ssh://git@a.test/ow.git@abc123"),
        ("file:///a", GIT | {"subdirectory": "b"}, "git+file://localhost/a@abc123#subdirectory=b"),
    ],
)
def test_a_new_project_depends_on_the_running_copy(init_after_install, url, details, expected):
    [dependency], warnings = init_after_install({"url": url, **details})
    requirement = Requirement(dependency)
    assert (requirement.name, requirement.url, warnings) == ("opwright", expected, "")


def test_a_copy_of_unknown_origin_is_not_asked_for_by_name(init_after_install):
    dependencies, warnings = init_after_install(None)
    assert dependencies == []
    assert "Add it to the dependencies" in warnings


def test_no_page_or_message_asks_for_the_bare_name():
    by_name = re.compile(r"""(?i)install ['"`]?opwright(\[[\w,-]+\])?(?![\w\[]| @)""")
    folders = ("docs", "examples", "generator", "runtime")
    paths = [ROOT / "README.md", *(path for name in folders for path in (ROOT / name).rglob("*"))]
    texts = (path for path in paths if path.suffix in (".md", ".py", ".jinja"))
    assert [path for path in texts if by_name.search(path.read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize(
    ("machine", "build"),
    [
        ("x86_64", "tensorflow-cpu"),
        ("AMD64", "tensorflow-cpu"),
        ("aarch64", "tensorflow"),
        ("arm64", "tensorflow"),
    ],
)
def test_the_tensorflow_extra_takes_one_build_that_has_wheels(machine, build):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = map(Requirement, project["optional-dependencies"]["tensorflow"])
    platform = {"platform_machine": machine}
    assert [each.name for each in wanted if each.marker and each.marker.evaluate(platform)] == [
        build
    ]
