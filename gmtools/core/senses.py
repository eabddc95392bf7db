"""How an order is known in a player's own words: by the things that it names, and its verbs.

"Our yards lay down two frigates in Cuba" names two frigates and a territory. These fill the
blanks of `build {units} [at {site}]`, and "lay down" is among that sense's verbs.
posts/prose/frames.py lists the blanks. A verb is given in its plain form, and is known in all
its other forms.
"""

from dataclasses import dataclass

TO_AGREE = (
    "accept|agree|sign|form|propose|offer|make|conclude|enter|join|ratify|approve|open|start"
    "|begin|establish|confirm|take|yes|extend|seal|forge|set up|create|do|request|welcome"
    "|countersign|id like|would like|ask|consent|commence|initiate|strike|send|negotiate|resume"
    "|renew|deal|ok|okay|formalise|formalize|seek|close|pursue|ink|reach|arrange|get|secure"
    "|stand as"
)
TO_END = (
    "end|leave|break|cancel|quit|dissolve|stop|terminate|withdraw|renounce|revoke|tear up|cut"
    "|sever|drop|exit|abrogate|pull out|void|annul|is off|scrap|cease|lift|repudiate|suspend"
    "|walk out|ditch|rescind|is over|kill|rip up|halt|are out|go out|get out|step out|at an end"
    "|finish|out of|is finished|is done|is dead|retract"
)
TO_PAY = (
    "spend|put|invest|use|dump|go|allocate|fund|pour|sink|throw|devote|commit|assign|pay|earmark"
    "|allot|chuck|stick|direct|appropriate|bung|drop|set aside|plough|plow|apply|place|finance"
    "|vote|budget|channel|funnel|splash|blow|toss|award|dedicate"
)
TO_GET = (
    "buy|purchase|get|give me|get me|order|take|do|make|add|acquire|grab|id like|would like"
    "|id also like|also like|want|procure|ill have|pick up"
)
TO_BUILD = (
    "build|raise|recruit|train|construct|construction|produce|production|muster|commission"
    "|lay down|lay|levy|draft|conscript|mobilise|mobilize|form|create|enlist|hire|manufacture"
    "|turn out|crank|expand|call up|call|churn|assemble|procurement|recruitment|keel|launch|equip"
    "|pump|knock|queue|field|roll|stand up|increase|install|erect|open|bild|buld|biuld|bulid"
    "|buidl|fund|finance|pay for|gimme|fabricate|receives|employ|contract|will have|arm"
    "|please have|could i have|can i have|forge|establish|activate|start on|formation|acquisition"
    "|creation|authorise|authorize|approve|sign up|churn out|put together|invest in|spending|+"
    "|deliver|furnish|spawn|recrute|generate|outfit|fit out|set up|requisition|go with"
    f"|{TO_GET}"
)
TO_RAISE = (
    "upgrade|improve|raise|advance|increase|research|study|develop|expand|boost|grow|enlarge"
    "|build|level|modernise|modernize|up|bump|next|push|strengthen|stimulate|extend|expansion|+"
    "|rise|investigate|learn|work on|pursue|unlock|bolster|enhance|beef up|improvement"
    f"|{TO_GET}|{TO_PAY}"
)
TO_GIVE = (
    "give|gift|send|donate|pay|transfer|hand|grant|wire|aid|donation|lend|loan|gets|receives|slip"
    "|provide|bestow|confer|award|remit|ship|present|deliver|go|toss|chuck|offer|repay|forward"
    "|extend|tribute|pass|sling|bung|spot|subsidise|subsidize|contribute"
)
TO_MOVE = (
    "move|send|sail|redeploy|deploy|transfer|shift|go|head|proceed|relocate|station|march|steam"
    "|park|take|bring|pull|return|withdraw|rebase|fly|reposition|order|put|movement|ship|dispatch"
    "|make|get|recall|sortie|enter|reinforce|position|patrol|set sail|base|post|travel|rush|back"
    "|advance|pop|cruise|direct|slip|bound|swing|set course|depart|leave for"
)
TO_ATTACK = (
    "attack|invade|invasion|assault|storm|conquer|take|seize|capture|hit|atk|inv|att|strike|yeet"
    "|counterattack|counter attack|vs|march|advance|send|go|throw|push|cross|fall|offensive"
    "|occupy|annex|liberate|overrun|grab|roll|retake|launch|drive|enter|crush|smash|commit"
    "|descend|thrust|rush|recapture|subdue|reclaim|smack|charge|dispatch|conquest|annexation"
    "|liberation|occupation|pour|sweep into|pacify|secure|steamroll|hammer|whack|stomp"
    "|have a crack|have a go|deploy against|onslaught|incursion|besiege|flatten|nab|yoink|pounce"
)
TO_BOMB = "airstrike|air strike|air raid|bomb|strike|raid|bombard|pound"
TO_CLAIM = (
    "ours|mine|claim|come home|incorporate|target|objective|next|expand|border"
    "|deal with|belong|absorb|reunite|integrate|due|time for|want"
)
"""Words by which a player may mean to attack land, or to win it over."""
TO_THREATEN = f"{TO_CLAIM}|by force|be in|flag|mass"
WISHES = "want|seek|desire|like|up for|interested|time"
"""Words by which a player may mean to propose a treaty."""
TREATY_WORDS = (
    "agreement|accord|treaty|deal|route|relations|pact|proposal|partner|defensive|mutual|military"
    "|term|link"
)


@dataclass(frozen=True)
class Sense:
    """`words` are the order's standard words, with {blanks}. What is in [brackets] is optional."""

    words: str
    verbs: str = ""
    """Joined by `|`. The first is one that a post seldom uses for anything else."""
    about: str = ""
    """Words that name its matter, such as "alliance". One of each part between `&` is needed."""
    bare: bool = False
    """Whether its verb can be left out, as in "2 armies"."""
    hints: str = ""
    """Words that make it a likely reading, but never a sure one."""
    keeps: str = ""
    """Other words that belong to it. Those beside its forces are kept, as "blitzkrieg" is."""


def building(where: str) -> tuple[Sense, ...]:
    """The senses of an order to build units. `where` has the blanks for the place."""
    beside = "assign|attach|join|add|form|station|base|deploy|yards in|yards at|yards of"
    wishes = "need|more|bigger|strengthen|reinforce"
    return (
        Sense("build {units}" + where, TO_BUILD, bare=True, hints=wishes, keeps=beside),
        Sense("spend {sum} on {unit}" + where, f"{TO_BUILD}|{TO_PAY}", bare=True),
        Sense("{rest} on {unit}" + where, f"{TO_BUILD}|{TO_PAY}", bare=True),
    )
