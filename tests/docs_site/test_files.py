"""The care that the command takes over files."""

import pytest

from tests.docs_site.pages import Reference


@pytest.fixture
def out(tmp_path):
    return tmp_path / "site"


def ops_named(*names):
    return "ops:\n" + "".join(f"  - {{name: {name}}}\n" for name in names)


def test_check_writes_nothing_and_tells_what_is_stale(project, out, format_name):
    arguments = ["docs", "--out", out, "--format", format_name, "--check"]
    project.write("ops.yaml", ops_named("A", "B"))
    assert project.run(*arguments).exit_code == 1
    assert not out.exists()
    site = Reference(project.opdefs, out, format_name)
    assert project.run(*arguments).exit_code == 0
    before = site.files()
    project.write("ops.yaml", ops_named("A", "B, summary: New."))
    result = project.run(*arguments)
    assert result.exit_code == 1
    assert f"B{site.suffix} is stale" in result.stderr
    assert f"A{site.suffix}" not in result.stderr
    assert site.files() == before


def test_only_its_own_files_are_removed(project, out, format_name):
    project.write("ops.yaml", ops_named("A", "B"))
    site = Reference(project.opdefs, out, format_name)
    page, copy = out / f"ops/B{site.suffix}", out / f"ops/Mine{site.suffix}"
    copy.write_bytes(page.read_bytes())
    project.write("ops.yaml", ops_named("A"))
    Reference(project.opdefs, out, format_name)
    assert copy.exists()
    assert not page.exists()


def test_a_foreign_file_stops_the_build(project, out):
    out.mkdir()
    (out / "index.html").write_text("mine")
    result = project.run("docs", "--out", out)
    assert result.exit_code == 1
    assert "index.html was not written by `opwright docs`" in result.stderr
    assert [path.read_text() for path in out.iterdir()] == ["mine"]


def test_faulty_definitions_leave_the_site_alone(project, out):
    project.write("ops.yaml", ops_named("A"))
    site = Reference(project.opdefs, out)
    before = site.files()
    project.write("ops.yaml", ops_named("A, inputs: 3"))
    assert project.run("docs", "--out", out).exit_code == 1
    assert site.files() == before


def test_no_two_pages_share_a_file_on_any_system(project, out, format_name):
    ops = ["Abs", "ABS, python_name: b", "_Abs, python_name: c, class_name: C", "Index", "Con"]
    project.write("ops.yaml", ops_named(*ops, "A>B", "Common"))
    project.write("more.yaml", "group: nul\n" + ops_named("Readme"))
    site = Reference(project.opdefs, out, format_name)
    pages = [name.lower() for name in site.files() if name.startswith(("ops/", "groups/"))]
    assert len(set(pages)) == 8 + 2
    stems = {name.partition("/")[2].partition(".")[0] for name in pages}
    assert not stems & {"index", "readme", "con", "nul"}
    assert site.dead_links() == []


def test_a_page_does_not_grow_with_the_op_set(project, out, format_name):
    pages = []
    for count in (1, 40):
        for number in range(count):
            project.write(f"{number}.yaml", f"group: g{number}\n" + ops_named(f"Op{number}"))
        site = Reference(project.opdefs, out, format_name)
        pages.append(site.files()[f"ops/Op0{site.suffix}"])
    assert pages[0] == pages[1]
