"""The 1960 game's forces: building them, and their battles on land, at sea and in the air."""
