"""The limits on a request, against servers on this machine."""

import gzip
import logging
import time

import pytest

from gmtools.channels.web import NoReply, is_same_site, request
from tests.support.web_server import serving


def moved(visit):
    visit.reply("here") if visit.path == "/new" else visit.reply("", 302, Location="/new")


def test_a_redirect_within_the_site_is_followed_but_not_with_a_token_or_a_post():
    with serving(moved) as server:
        reply = request("GET", f"{server.url}/old")
        assert (reply.status, reply.body, reply.url) == (200, b"here", f"{server.url}/new")
        assert request("GET", server.url, headers={"Authorization": "Bot x"}).status == 302
        assert request("POST", server.url).status == 302


def test_a_redirect_off_the_site_is_not_followed():
    with (
        serving(moved) as other,
        serving(lambda visit: visit.reply("", 302, Location=other.url)) as server,
        pytest.raises(NoReply, match="another site"),
    ):
        request("GET", server.url)
    assert not other.visits


def test_what_counts_as_the_same_site():
    assert is_same_site("http://forum.example/a", "https://www.forum.example/b")
    for other in ("http://forum.example", "https://forum.example:8", "https://a@forum.example"):
        assert not is_same_site("https://forum.example", other)


def trickle(visit):
    visit.wfile.write(b"HTTP/1.1 200 OK\r\n")
    for _ in range(100):
        visit.wfile.write(b"X: y\r\n")
        time.sleep(0.1)


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (lambda visit: visit.reply("x" * 1001), "over the limit of 1,000 bytes"),
        (lambda v: v.reply(gzip.compress(b"x" * 9999), Content_Encoding="gzip"), "over the limit"),
        (lambda visit: visit.reply("x", Content_Length=5), "broke off"),
        (lambda visit: visit.reply("", 302, Location="/"), "in a circle"),
        (trickle, "within 2 seconds"),
    ],
)
def test_a_bad_answer_is_cut_short_and_its_address_is_never_told(answer, told, caplog):
    caplog.set_level(logging.INFO)
    with serving(answer) as server, pytest.raises(NoReply, match=told) as caught:
        request("GET", f"{server.url}/hush", most_bytes=1000, seconds=2)
    assert "hush" not in str(caught.value) + caplog.text
