"""All that one game's rules can name and do, in words for the GM."""

from collections.abc import Iterator

from gmtools import english
from gmtools.core.own_state import Of
from gmtools.formulas.functions import BY_TOPIC
from gmtools.mechanics.own_rules import groups, votes
from gmtools.mechanics.own_rules.compiled import Name, key_of
from gmtools.mechanics.own_rules.dictionary import Dictionary
from gmtools.mechanics.own_rules.effect_forms import FORMS
from gmtools.mechanics.own_rules.functions import OWN_FUNCTIONS
from gmtools.mechanics.own_rules.rulebook import Rulebook

Entries = list[tuple[str, str]]
"""What to write, and what it means."""
_OF = {
    Of.NATION: "Names of a nation",
    Of.TERRITORY: "Names of a territory",
    Of.WORLD: "Names of the world",
    Of.PAIR: "Names of a pair",
}
_GIVEN = {
    "[Target]": "The other party: an order's {nation} or {territory}, or that of a happening.",
    "[Target.Armies]": "A dot reaches further, as in [Capital.Coastal] and [World.Turn].",
    "[Amount]": "In an action: what the player wrote for {amount}.",
    "[Text]": "In an action: what the player wrote for {text}.",
    "[Chosen]": "In an action: the row of a list that the player named.",
    "[Each]": "The member of a group, in SUMOF and the like, or after for each of.",
    "[Outer]": "In a group within a group: the member of the outer one.",
    "[Base]": "In a modifier: the number before any modifier.",
    "[Proposer]": "In a motion: who proposed it.",
    "[REVEAL Stability]": "In a Story: a hidden value that you mean to publish.",
}
_EFFECTS = {
    "add": "Raises a number, or puts an entry into a comma list.",
    "take": "Lowers a number, or takes an entry out of a comma list.",
    "set": "Replaces a value.",
    "move": "Takes from one and gives to the other, but no more than there is.",
    "start": "Starts a relation of your own between two nations. Any name will do.",
    "end": "Ends it.",
    "let": "Names a value, such as one roll, for the later lines and the Story.",
    "order": "A built-in order, which is carried out free at its own next step.",
    "win": "The nation wins the game.",
    "tell": "Words for a nation, for everyone or for the GM, however secret the rule is.",
    "propose": "Puts a motion from Votes to the vote.",
}
_AROUND_EFFECTS = {
    "if [At War]: …": "The rest of the line happens only if this is true.",
    "otherwise: …": "After an if: the rest of the line happens if that was not true.",
    'for each of "enemies" where [Each.Armies] > 5: …': "Once for each member. Where is optional.",
    "… then …": "Joins two effects on one line.",
    "… in 3 turns": "The effect comes later.",
    "… for 3 turns": "The effect is taken back after that.",
}


def actions(book: Rulebook) -> Entries:
    """Each wording of the GM's own orders."""
    return [
        (wording.say({}), f"Your action {action.name}{', if both order it' * action.is_agreed}.")
        for action in book.actions.values()
        for wording in action.wordings
    ]


def topics(book: Rulebook, with_lists: bool) -> dict[str, Entries]:
    """To find the lists, every sheet of the GM's has to be read."""
    dictionary = book.dictionary
    effects = {example: _EFFECTS.get(verb, "") for verb, (_, example) in FORMS.items()}
    return {
        **{topic: list(_names(dictionary, of)) for of, topic in _OF.items()},
        "Names in some rules": list(_GIVEN.items()),
        "Lists": list(_lists(dictionary)) if with_lists else [],
        "Groups": list(_groups(dictionary)),
        "Functions": [
            *((function.signature, function.meaning) for function in OWN_FUNCTIONS),
            *(
                (function.signature, f"{topic}, as in Excel.")
                for topic, functions in BY_TOPIC.items()
                for function in functions
            ),
        ],
        "Effects of your rules": list((effects | _AROUND_EFFECTS).items()),
    }


def _names(dictionary: Dictionary, of: Of) -> Iterator[tuple[str, str]]:
    """The GM's own come first. Of two that are spelt alike, the one that a formula would find."""
    facts, names = dictionary.facts[of], dictionary.names[of]
    found = {key: (n.label, _meaning(n)) for key, n in names.items() if n.is_stat}
    headers = dictionary.cells.headers(of)
    for label in (label for label, is_own in headers.items() if is_own):
        fact = facts.get(key_of(label))
        if not fact or not (fact.put or fact.is_money):
            what = "row on Settings" if of is Of.WORLD else "column"
            found.setdefault(key_of(label), (label, f"Your {what}."))
    for key, fact in facts.items():
        label = fact.label if key_of(fact.label) == key else "IP" if key == "ip" else key.title()
        found.setdefault(key, (label, _meaning(fact) if label == fact.label else _same_as(fact)))
    for label in headers if of is not Of.WORLD else ():
        found.setdefault(key_of(label), (label, "That column, as it is typed."))
    for label, meaning in found.values():
        yield f"[{'Target.' * (of is Of.PAIR)}{label}]", meaning


def _same_as(fact: Name) -> str:
    return f"The same as [{fact.label}]."


def _meaning(name: Name) -> str:
    if name.of is Of.PAIR:
        what = "relation" if name.is_relation else "stat"
        return f"Your {what}, from the nation's side. [Target.Their {name.label}] is the other's."
    if name.is_stat:
        return "Your stat, which is the game's money." if name.is_money else "Your stat."
    return name.meaning + " An effect can change it." * (not name.why_read_only())


def _lists(dictionary: Dictionary) -> Iterator[tuple[str, str]]:
    for each in dictionary.cells.lists():
        reach = english.join(f"[Chosen.{header}]" for header in each.headers[1:])
        slot = f"Your list on {each.sheet}, as a Wording names it."
        yield f"{{{each.name}}}", f"{slot} A row has {reach}." if reach else slot


def _groups(dictionary: Dictionary) -> Iterator[tuple[str, str]]:
    for label, group in (groups.OF_A_NATION | groups.OF_THE_WORLD | votes.GROUPS).items():
        yield f'"{label}"', group.meaning
    for name in dictionary.names[Of.PAIR].values():
        yield f'"{name.label} on"', "Those on whom the nation has it."
        yield f'"{name.label} by"', "Those who have it on the nation."
    yield '"Target.allies"', "A dot gives another's group."
