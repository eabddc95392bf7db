"""What is posted: the update, written from a template in a forum's own markup."""

from pathlib import Path

TEMPLATES = Path(__file__).parent / "templates"
