"""The stats that a GM may keep private. A kind of force goes by its heading in the standings."""

INCOME, SATISFACTION, FLEETS, SHIPS, NUKES = "Income", "Satisfaction", "Fleets", "Ships", "Nukes"
POSITIONS = "Positions"
"""Where forces on land are, and what they are told to do. It is private with any of them."""
