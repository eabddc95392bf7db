"""Discord's objects, with every field that its description requires."""

NOON = "2020-01-01T12:00:00+00:00"


def _nothing(names):
    return dict.fromkeys(names.split())


def user(id, name, display=None, bot=False):
    flags = {"discriminator": "0", "public_flags": 0, "flags": 0, "bot": bot}
    return {"id": id, "username": name, "global_name": display, **flags} | _nothing(
        "avatar primary_guild"
    )


def role(id, name, permissions, bot=None):
    colours = {"primary_color": 0} | _nothing("secondary_color tertiary_color")
    return {
        **{"id": id, "name": name, "permissions": str(permissions), "colors": colours},
        **{"position": 0, "color": 0, "flags": 0, "hoist": False, "mentionable": False},
        **{"managed": bool(bot), **({"tags": {"bot_id": bot}} if bot else {})},
        **_nothing("icon unicode_emoji"),
    }


def server(id, owner, roles):
    levels = "system_channel_flags verification_level default_message_notifications mfa_level"
    levels += " explicit_content_filter max_members max_stage_video_channel_users premium_tier"
    levels += " max_video_channel_users premium_subscription_count nsfw_level"
    return {
        **{"id": id, "name": "The Game", "owner_id": owner, "roles": roles, "region": "none"},
        **{"features": [], "emojis": [], "stickers": [], "afk_timeout": 300},
        **{"preferred_locale": "en-GB", **dict.fromkeys(levels.split(), 0)},
        **dict.fromkeys(("widget_enabled", "premium_progress_bar_enabled", "nsfw"), False),
        **_nothing("icon description home_header splash discovery_splash banner application_id"),
        **_nothing("afk_channel_id system_channel_id widget_channel_id max_presences"),
        **_nothing("vanity_url_code rules_channel_id safety_alerts_channel_id incidents_data"),
        **_nothing("public_updates_channel_id"),
    }


def member(person, roles):
    return {
        **{"user": person, "roles": list(roles), "flags": 0, "joined_at": NOON},
        **dict.fromkeys(("pending", "mute", "deaf"), False),
        **_nothing("avatar banner communication_disabled_until nick premium_since"),
    }


def application(id, owner, flags):
    counts = "guild_count user_install_count user_authorization_count"
    return {
        **{"id": id, "name": "Herald", "description": "", "verify_key": "0", "owner": owner},
        **{"flags": flags, "flags_new": str(flags), "explicit_content_filter": 0},
        **{"redirect_uris": [], "eligible_oauth2_scopes": []},
        **{f"approximate_{count}": 1 for count in counts.split()},
        **_nothing("icon type interactions_endpoint_url role_connections_verification_url team"),
    }


def thread(parent, owner):
    facts = {"archived": False, "locked": False, "auto_archive_duration": 60}
    counts = dict.fromkeys(("message_count", "member_count", "total_message_sent"), 0)
    metadata = facts | {"archive_timestamp": None}
    return {"parent_id": parent, "owner_id": owner, "thread_metadata": metadata, **counts}


def webhook(id, channel):
    return {"id": id, "type": 1, "name": "Courier", "channel_id": channel} | _nothing(
        "application_id avatar"
    )


def message(id, channel, author, text, time):
    return {
        **{"id": id, "channel_id": channel, "author": author, "content": text, "type": 0},
        **{"timestamp": time.isoformat(), "edited_timestamp": None, "flags": 0},
        **{
            name: []
            for name in ("mentions", "mention_roles", "attachments", "embeds", "components")
        },
        **dict.fromkeys(("pinned", "mention_everyone", "tts"), False),
    }
