"""MG-40 to MG-44: tiers, missiles, SAMs and warheads."""
