"""The bot's token and the webhooks' addresses. They live in the keyring or the environment.

No message quotes one, even one that is mistyped.
"""

import os
import re
from dataclasses import dataclass, field

from gmtools.problems import InputError

TOKEN_VARIABLE, WEBHOOK_VARIABLE = "GMTOOLS_DISCORD_TOKEN", "GMTOOLS_DISCORD_WEBHOOK"
SET_UP = "gmtools setup --discord"
_SERVICE, _TOKEN_ENTRY, _WEBHOOKS_ENTRY = "gmtools", "Discord bot token", "Discord webhooks"
_MOST_WEBHOOKS = 8
"""One entry of Windows' keyring holds 1,280 characters."""
_TOKEN = re.compile(r"(?:Bot\s+)?([\w-]{10,80}\.[\w-]{3,20}\.[\w-]{10,100})", re.ASCII)
_WEBHOOK = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d+)?"
    r"/webhooks/([1-9]\d{16,19})/([\w-]{20,100})/?",
    re.ASCII,
)
_NO_TOKEN = "no bot token, which has two dots in it. Press Reset Token on your bot's Bot page."
_NO_WEBHOOK = "no webhook's address, which starts https://discord.com/api/webhooks/ and has no ?."


@dataclass(frozen=True)
class Webhook:
    """Only these two parts of its address are kept, so it cannot lead to another host."""

    id: str
    token: str = field(repr=False)


def _bare(text: str) -> str:
    return text.strip().strip("\"'<>")


def _webhook(text: str) -> Webhook | None:
    match = _WEBHOOK.fullmatch(_bare(text))
    return Webhook(match[1], match[2]) if match else None


def _stored(entry: str) -> str:
    """A computer with no keyring, or with a locked one, has nothing stored."""
    import keyring  # It is slow to import.

    try:
        return keyring.get_password(_SERVICE, entry) or ""
    except Exception:  # Each system's keyring has errors of its own.
        return ""


def token() -> str:
    """Empty if there is none. Raises InputError if the variable holds something else."""
    if not (given := _bare(os.environ.get(TOKEN_VARIABLE, ""))):
        return _stored(_TOKEN_ENTRY)
    if not (match := _TOKEN.fullmatch(given)):
        raise InputError(f"The variable {TOKEN_VARIABLE} holds {_NO_TOKEN}")
    return match[1]


def given_webhook() -> Webhook | None:
    """The one in the environment. Raises InputError if the variable holds something else."""
    given = _bare(os.environ.get(WEBHOOK_VARIABLE, ""))
    if given and not _webhook(given):
        raise InputError(f"The variable {WEBHOOK_VARIABLE} holds {_NO_WEBHOOK}")
    return _webhook(given)


def stored_webhooks() -> list[Webhook]:
    """The newest first. A GM with several games has one for each."""
    pairs = (pair.partition("/") for pair in _stored(_WEBHOOKS_ENTRY).split())
    return [Webhook(id, secret) for id, _, secret in pairs]


def store(text: str) -> str:
    """Put a token or a webhook's address in the keyring, and say which it was."""
    import keyring

    if new := _webhook(text):
        kept = [new, *(old for old in stored_webhooks() if old.id != new.id)][:_MOST_WEBHOOKS]
        entry, secret = _WEBHOOKS_ENTRY, " ".join(f"{hook.id}/{hook.token}" for hook in kept)
    elif match := _TOKEN.fullmatch(_bare(text)):
        entry, secret = _TOKEN_ENTRY, match[1]
    else:
        raise InputError(f"That is {_NO_WEBHOOK if '/' in text else _NO_TOKEN}")
    try:
        keyring.set_password(_SERVICE, entry, secret)
    except Exception:  # Its words might quote the secret.
        secret = ""
    if not secret or _stored(entry) != secret:
        raise InputError(
            "This computer's keyring is missing or locked, so nothing was stored. Unlock it, or"
            f" set the environment variable {WEBHOOK_VARIABLE if new else TOKEN_VARIABLE}."
        )
    return "webhook" if new else "token"
