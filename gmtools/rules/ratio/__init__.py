"""Combat by ratio, as a turn calls on it."""

from gmtools.rules import dice_combat

COMBAT = dice_combat.COMBAT
