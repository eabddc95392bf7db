"""TN-07, TN-08: treaties, wars and gifts."""

from gmtools.mechanics.diplomacy import gifts, treaties, wars

ORDERS = (
    gifts.GIVE,
    wars.DECLARE_WAR,
    treaties.MAKE_PEACE,
    treaties.ALLY,
    treaties.LEAVE_ALLIANCE,
    treaties.END_TRADE,
    treaties.CEDE,
    treaties.ACCEPT_CESSION,
)
