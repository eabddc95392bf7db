"""The dice as they are posted: the appendix, the luck table, and the check of both."""
