from pathlib import Path

import pytest

from tests.docs_site.pages import SUFFIXES, Reference

SAMPLE = Path(__file__).with_name("sample")


@pytest.fixture(scope="session", params=list(SUFFIXES))
def format_name(request):
    return request.param


@pytest.fixture(scope="session")
def sample(format_name, tmp_path_factory):
    return Reference(SAMPLE, tmp_path_factory.mktemp("sample"), format_name)
