"""Invented posts, each with the rows that it should give. See the head of corpus/posts.toml."""

import tomllib
from pathlib import Path

import pytest

from gmtools.posts.markup import read_lines
from tests.posts.world import read, read_thread


def cases(name):
    kinds = tomllib.loads((Path(__file__).parent / "corpus" / name).read_text(encoding="utf-8"))
    return [
        pytest.param(text, rows, id=f"{kind}-{number}")
        for kind, listed in kinds.items()
        for number, (text, *rows) in enumerate(listed, 1)
    ]


@pytest.mark.parametrize(("text", "rows"), cases("posts.toml"))
def test_a_post(text, rows):
    assert read(text) == rows


@pytest.mark.parametrize(("text", "rows"), cases("ratio.toml"))
def test_a_post_in_a_game_of_ratio_combat(text, rows):
    assert read(text, "ratio") == rows


@pytest.mark.parametrize(("text", "rows"), cases("threads.toml"))
def test_a_thread(text, rows):
    assert read_thread(text) == rows


def test_no_character_of_a_post_is_missing_from_its_lines():
    for case in cases("posts.toml"):
        text = case.values[0].replace("\r\n", "\n").replace("\ufeff", "")
        assert "".join(line.source for line in read_lines(text)) == text
