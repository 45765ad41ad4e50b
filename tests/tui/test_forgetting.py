import pytest

from tests.support import objects

pytestmark = pytest.mark.usefixtures("vault")


def test_matches_inside_words_are_counted_and_offered(run):
    run("remember", "I went shopping.")
    assert "2 memories with that only inside a word" in run("forget", "--matching", "PIN", "--yes").stdout
    assert objects(run("forget", "--matching", "PIN", "--json"))[0]["inside_words"] == 2
    run("forget", "--matching", "PIN", "--inside-words", "--yes")
    assert run("export").stdout == ""


def test_the_preview_prints_all_of_a_part_and_none_of_the_rest(run, tmp_path):
    part = f"The alarm code, {'which is long, ' * 40}is 4471."
    (path := tmp_path / "house.md").write_text(f"I keep hens.\n\n{part}")
    run("import", str(path))
    result = run("forget", "--matching", "4471", "--yes")
    assert (part in result.stdout, "hens" in result.stdout) == (True, False)
    assert "Erased part of 1 note." in result.stderr


@pytest.mark.parametrize("way", [[], ["--conversation"], ["--import"], ["--client"]])
def test_what_names_nothing_fails(run, way):
    assert "nope" in run("forget", *way, "nope", status=1).stderr
