"""The parts of an update and of a briefing, in plain words, before any markup."""
