"""The sizes past which gmtools refuses a game."""

NATIONS = 2_000
TERRITORIES = 20_000
ORDERS_IN_A_TURN = 50_000
SIGN_UP_TEXT = 5_000_000
"""In characters, of one file or paste."""
REPLY_BYTES, REPLY_SECONDS = 10 * 1024**2, 30
"""Of one answer from a forum or from Discord."""
POSTS_IN_A_TURN, PAGES_OF_A_THREAD = 5_000, 60
"""How far back one thread or channel is read."""
DISCORD_WAIT = 60
"""In seconds, the longest that one of its rate limits is waited out."""
DISCORD_FILES, ATTACHED_TEXT = 8 * 1024**2, 100_000
"""In bytes: of the files that go with one message, and of a player's file of orders."""
COUNT = 1_000_000
MONEY = 10**12
SHIPS_IN_A_FLEET = 1_000
FILE_BYTES = 100 * 1024**2
UNPACKED_BYTES = 1024**3
STORED_PICTURE = 8 * 1024**2
STORED_TEMPLATE = 1024**2
"""In bytes, of a file that the workbook keeps a copy of."""
LONGEST_TEXT = 32_767
"""What one cell holds, in UTF-16 units, as Excel counts."""
FORMULA_LENGTH = 4_000
"""In characters, of one formula in a GM's own rule."""
FORMULA_DEPTH = 40
FORMULA_TEXT = 10_000
"""The longest text that a formula may give."""
GROUP_DEPTH = 3
"""How many loops and group functions, such as SUMOF, may stand inside each other."""
EFFECTS_IN_A_CELL = 100
DICE_IN_A_ROLL = 1_000
TURNS_IN_THE_PAST = 50
"""How far PAST looks back."""
REPEATS = 100
"""How often one order may repeat a GM's action."""
ROWS_IN_A_LIST = 20_000
CELLS_IN_A_RANGE = 200_000
OWN_RULES = 2_000
"""On each of their sheets."""
STEPS_OF_AN_EFFECT = 100
"""What one change counts for among those below, since it is logged too."""
RULE_STEPS = 5_000_000
"""The names, operators and functions that a GM's rules may work out in one step of a turn."""
SIMULATED_TURNS, SIMULATED_RUNS = 100, 200
SIMULATED_SIZE = 500_000
"""Of one simulation: its turns, times its runs, times its nations."""
