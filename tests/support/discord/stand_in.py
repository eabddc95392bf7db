"""A web server on this computer that answers as Discord's documentation says that Discord does."""

import json
import re
import threading
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.message import Message
from itertools import count
from urllib.parse import parse_qsl, urlsplit

from tests.support.discord import description, shapes
from tests.support.web_server import serving

ADMINISTRATOR, VIEW, SEND, ATTACH, HISTORY = 1 << 3, 1 << 10, 1 << 11, 1 << 15, 1 << 16
USUAL = VIEW | SEND | ATTACH | HISTORY | 1 << 38
TOKEN = ".".join(("an-invented-token", "for", "the-stand-in-alone"))
WEBHOOK_TOKEN = "an-invented-webhook-for-the-stand-in"
INTENT = 1 << 19


class Refused(Exception):
    def __init__(self, status, code, message):
        self.reply = status, {"code": code, "message": message}


@dataclass
class Mishap:
    """It befalls `times` of the requests that match `pattern`, after `skip` of them have passed.

    `kind` is a status, "drop", "garbage" or a function. If it `lands`, the request takes effect.
    """

    pattern: str
    kind: object
    times: int = 1
    skip: int = 0
    lands: bool = False
    wait: float = 2.5


class StandIn:
    """One server, with a GM who owns it and their bot. `faults` are breaches of the description."""

    def __init__(self):
        self._ids, self._lock = count(1_200_000_000_000_000_001), threading.RLock()
        self.clock = datetime.now(UTC) - timedelta(days=1)
        self.users, self.members, self.channels, self.webhooks, self.files = {}, {}, {}, {}, {}
        self.messages, self.nonces, self.direct = defaultdict(list), {}, {}
        self.closed, self.hidden, self.pinged = set(), set(), []
        self.requests, self.faults, self.mishaps = [], [], []
        self.id, self.flags, self.has_intent, self.headers = self.new_id(), INTENT, True, {}
        self.gm, self.bot = self.add_user("the_gm"), self.add_user("Herald", bot=True)
        self.owner, self.roles = self.gm, [shapes.role(self.id, "@everyone", USUAL)]
        self.members[self.bot] = [self.add_role("Herald", USUAL, bot=self.bot)]
        self.site = self.address = ""

    def new_id(self):
        return str(next(self._ids))

    def add_user(self, name, display=None, roles=(), bot=False):
        id = self.new_id()
        self.users[id] = shapes.user(id, name, display, bot)
        self.members[id] = list(roles)
        return id

    def add_role(self, name, permissions=0, bot=None):
        self.roles.append(shapes.role(id := self.new_id(), name, permissions, bot))
        return id

    def add_channel(self, name, only=None, type=0, parent=None):
        """With `only`, it is private to those members and roles, and to the bot."""
        id = self.new_id()
        self.channels[id] = {"id": id, "type": type, "flags": 0, "guild_id": self.id, "name": name}
        own = {"position": 0, "permission_overwrites": []}
        self.channels[id] |= shapes.thread(parent, self.gm) if parent else own
        for holder in () if only is None else (self.id, self.bot, *only):
            self.overwrite(id, holder, **{"deny" if holder == self.id else "allow": VIEW})
        return id

    def overwrite(self, channel, holder, allow=0, deny=0):
        kept = self.channels[channel]["permission_overwrites"]
        new = {"id": holder, "type": int(holder in self.users), "allow": str(allow)}
        kept[:] = [*(old for old in kept if old["id"] != holder), new | {"deny": str(deny)}]

    def add_webhook(self, channel):
        """Gives its address as a GM would copy it. Only its last two parts are ever used."""
        self.webhooks[id := self.new_id()] = channel
        return f"https://discord.com/api/webhooks/{id}/{WEBHOOK_TOKEN}"

    def link(self, channel):
        return f"https://discord.com/channels/{self.id}/{channel}"

    def inbox(self, user):
        if user not in self.direct:
            id = self.direct[user] = self.new_id()
            self.channels[id] = {"id": id, "type": 1, "flags": 0, "recipients": [self.users[user]]}
        return self.direct[user]

    def say(self, channel, author, text, files=None, **more):
        self.clock += timedelta(seconds=1)
        author = self.users.get(author) or shapes.user(author, "Courier", bot=True)
        new = shapes.message(self.new_id(), channel, author, text, self.clock) | more
        for name, data in (files or {}).items():
            self.files[path := f"/attachments/{self.new_id()}"] = data
            places = dict.fromkeys(("url", "proxy_url"), self.site + path)
            facts = {"id": self.new_id(), "filename": name, "size": len(data)}
            new["attachments"].append(facts | places)
        self.messages[channel].append(new)
        self.channels[channel]["last_message_id"] = new["id"]
        return new

    def texts(self, channel):
        """What the bot and the webhooks have posted there."""
        return [m["content"] for m in self.messages[channel] if m["author"]["bot"]]

    def attached(self, channel):
        files = (f for m in self.messages[channel] if m["author"]["bot"] for f in m["attachments"])
        return {file["filename"]: self.files[urlsplit(file["url"]).path] for file in files}

    def befall(self, *arguments, **more):
        self.mishaps.append(Mishap(*arguments, **more))

    def exchange(self, method, url, headers, data):
        """A status and a body, or None to drop the connection."""
        path, query = (
            urlsplit(url).path.removeprefix("/api/v10"),
            dict(parse_qsl(urlsplit(url).query)),
        )
        with self._lock:
            self.requests.append(line := f"{method} {path}")
            token = headers.get("Authorization")
            if path.startswith(("/attachments/", "/webhooks/")) and token:
                self.faults.append(f"{line} was given the token")
            if path in self.files:
                return 200, self.files[path]
            if not headers["User-Agent"].startswith("DiscordBot ("):
                self.faults.append(f"{line} does not say that it is a bot's")
            body, files = _parsed(headers, data)
            facts = method, path, query, token, headers.get_content_type(), body
            self._check(line, description.faults_of_request, *facts)
            mishap = self._mishap(line)
            try:
                if mishap is None or mishap.lands:
                    reply = 200, self._answer(line, token, query, body, files)
            except Refused as refused:
                reply = refused.reply
            reply = _reply_of(mishap) if mishap else reply
            if reply and not isinstance(reply[1], bytes):
                self._check(line, description.faults_of_reply, method, path, *reply)
            return reply

    def _check(self, line, check, *facts):
        self.faults += (f"{line}: {fault}" for fault in (check(*facts) if description.PATH else ()))

    def _mishap(self, line):
        for mishap in (
            each for each in self.mishaps if each.times and re.search(each.pattern, line)
        ):
            mishap.skip -= 1
            if mishap.skip < 0:
                mishap.times -= 1
                return mishap
        return None

    def _answer(self, line, token, query, body, files):
        method, *steps = line.replace(" /", "/").split("/")
        if steps[0] == "webhooks":
            return self._by_webhook(method, *steps[1:], query, body, files)
        if token != f"Bot {TOKEN}":
            raise Refused(401, 0, "401: Unauthorized")
        match method, *steps:
            case "GET", "users", "@me":
                return self.users[self.bot] | {"mfa_enabled": False, "locale": "en-GB"}
            case "GET", "users", id:
                return _found(self.users, id, 10013)
            case "POST", "users", "@me", "channels":
                return self.channels[self.inbox(body["recipient_id"])]
            case "GET", "applications", "@me":
                return shapes.application(self.bot, self.users[self.gm], self.flags)
            case "GET", "guilds", self.id:
                return shapes.server(self.id, self.owner, self.roles)
            case "GET", "guilds", self.id, "members", id:
                return shapes.member(self.users.get(id), _found(self.members, id, 10007))
            case "GET", "guilds", self.id, "threads", "active":
                return self._threads(lambda thread: not thread["thread_metadata"]["archived"])
            case "GET", "channels", id, *_, "threads", "archived", kind:
                wanted = id, 11 if kind == "public" else 12, True
                return self._threads(
                    lambda t: (
                        (t["parent_id"], t["type"], t["thread_metadata"]["archived"]) == wanted
                    )
                )
            case _, "channels", id, *rest:
                return self._in_channel(method, id, rest, query, body, files)
        raise Refused(404, 0, "404: Not Found")

    def _threads(self, is_wanted):
        threads = [c for c in self.channels.values() if "thread_metadata" in c and is_wanted(c)]
        return {"threads": threads, "members": [], "has_more": False}

    def _in_channel(self, method, id, rest, query, body, files):
        channel = _found(self.channels, id, 10003)
        if id in self.hidden:
            raise Refused(403, 50001, "Missing Access")
        if not rest:
            return channel
        if method == "GET":
            earlier = [
                m for m in self.messages[id] if int(m["id"]) < int(query.get("before", 1e20))
            ]
            page = earlier[::-1][: int(query.get("limit", 50))]
            is_open = self.has_intent or channel["type"] == 1
            blank = {"content": "", "attachments": []}
            return [m if is_open or m["author"]["id"] == self.bot else m | blank for m in page]
        if any(self.direct.get(user) == id for user in self.closed):
            raise Refused(403, 50007, "Cannot send messages to this user")
        if not (body.get("enforce_nonce") and body["nonce"] in self.nonces):
            self.nonces[body.get("nonce")] = self._post(id, self.bot, body, files)
        return self.nonces[body.get("nonce")]

    def _by_webhook(self, method, id, token, query, body, files):
        channel = _found(self.webhooks, id, 10015)
        if token != WEBHOOK_TOKEN:
            raise Refused(401, 50027, "Invalid Webhook Token")
        if method == "GET":
            return shapes.webhook(id, channel)
        if query.get("wait") != "true":
            self.faults.append("a webhook's post did not wait for its reply")
        return self._post(channel, id, body, files, webhook_id=id)

    def _post(self, channel, author, body, files, **more):
        if len(body["content"].encode("utf-16-le")) > 2 * 2_000:
            raise Refused(400, 50035, "Invalid Form Body")
        if not (text := body["content"].strip()) and not files:
            raise Refused(400, 50006, "Cannot send an empty message")
        if body.get("allowed_mentions") != {"parse": []}:
            self.pinged.append(text)
        return self.say(channel, author, text, files, **more)


def _found(things, id, code):
    if id not in things:
        raise Refused(404, code, "Unknown")
    return things[id]


def _reply_of(mishap):
    if callable(mishap.kind):
        return mishap.kind()
    if mishap.kind == 429:
        facts = {"retry_after": mishap.wait, "global": False}
        return 429, {"code": 0, "message": "You are being rate limited.", **facts}
    pages = {"drop": None, "garbage": (200, b"<html>")}
    return pages.get(mishap.kind, (mishap.kind, b"upstream connect error"))


def _parsed(headers, data):
    """The fields of a request, and its files by name."""
    if headers.get_content_type() != "multipart/form-data":
        return json.loads(data) if data else None, {}
    parts = {}
    for part in data.split(b"--" + headers.get_boundary().encode())[1:-1]:
        head, _, content = part.partition(b"\r\n\r\n")
        field = Message()
        field["Content-Disposition"] = re.search("Disposition: ([^\r]*)", head.decode())[1]
        name = field.get_param("name", header="Content-Disposition")
        parts[name] = field.get_filename(), content.removesuffix(b"\r\n")
    body = json.loads(parts.pop("payload_json")[1])
    assert [f"files[{each['id']}]" for each in body["attachments"]] == list(parts)
    return body, dict(parts.values())


@contextmanager
def running():
    """It must have met no fault by the time that it stops."""
    stand_in = StandIn()

    def answer(visit):
        data = visit.rfile.read(int(visit.headers["Content-Length"] or 0))
        try:
            reply = stand_in.exchange(visit.command, visit.path, visit.headers, data)
        except Exception as error:
            return stand_in.faults.append(f"{visit.command} {visit.path}: {error!r}")
        if reply:
            status, body = reply
            body = body if isinstance(body, bytes) else json.dumps(body)
            return visit.reply(body, status, **stand_in.headers)
        return None

    with serving(answer) as server:
        stand_in.site, stand_in.address = server.url, f"{server.url}/api/v10"
        yield stand_in
    assert stand_in.faults == []
