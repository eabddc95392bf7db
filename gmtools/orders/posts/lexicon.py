"""The everyday words by which an attempt at an order is told from roleplay and chat."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


STRONG_VERBS = word_set(
    "build buy recruit construct purchase produce muster attack invade assault conquer annex nuke"
    " bomb airstrike blockade embargo upgrade research repair cede ally dow disband scrap fortify"
    " mobilise mobilize deploy redeploy sabotage assassinate spy infiltrate bribe colonise colonize"
    " liberate occupy reinforce garrison invest spend allocate sanction bombard"
)
"""Seldom used in a post but for an order."""
VERBS = STRONG_VERBS | word_set(
    "accept adopt admit aid airlift arm assign back bank begin bid block borrow break call cancel"
    " capture charge claim close commission compel conscript continue convert create cut declare"
    " defend demand destabilise destabilize destroy detach develop dig dispatch donate double draft"
    " drop enact end enter escort establish evacuate expand expel explore export fire force form"
    " found fund get gift give grab grant guard guarantee halt hand hire hit hold impose improve"
    " incite increase influence intercept invite join keep land launch lay leave lend levy loan"
    " lower"
    " make march merge mine move negotiate offer open order organise organize overthrow patrol pay"
    " permit place plant prepare propose protect pull push put raid raise rebuild recall recognise"
    " recognize reduce refit relocate remove rename renew repeat request retake retreat return sail"
    " save scout secure seize sell send set settle shell ship shut sign sink split stage start"
    " station"
    " steal stop storm strike supply support surrender sweep take target tax test trade train"
    " transfer use vote withdraw"
)
ORDER_NOUNS = word_set(
    "war alliance peace ceasefire treaty invasion offensive trade shipyard shipyards economy"
    " propaganda bloc toll canal tier coup rebels missile missiles satisfaction"
)
FORCES = word_set(
    "navy forces soldiers legions blitzkrieg flanking paratroopers warhead warheads"
    " army armies troops division divisions unit units ship ships fleet fleets wing wings planes"
    " aircraft tank tanks nuke nukes fort forts infantry armor armour armored armoured mechanized"
    " artillery fighter fighters bomber bombers marines spies agents missile missiles"
)
MONEY = word_set("ip ips ₪ shekel shekels points $")
LEAD_IN = word_set(
    "we i ill id well will shall would like want wish to are am were im going gonna hereby please"
    " also then and now so ok okay lets let us first next finally lastly just secretly immediately"
    " have has decided intend plan ( , :"
)
NEGATIONS = word_set("not never no dont wont doesnt shant cannot cant arent isnt neither nor")
AFTER_A_NEGATION = word_set(
    "be going gonna to ever longer want wish plan plans planning intend intention of shall will we"
    " any more further new an a"
)
DETERMINERS = word_set("the our my a an all their its some more every another new")
NO_IMPERATIVE = DETERMINERS | word_set(
    "we i he she it they you this that these those there here in on at by for from with without"
    " to of"
    " as after before across along among amid around behind beneath beyond despite during inside"
    " into"
    " near outside over through throughout under upon within above below against like and but or"
    " yet"
    " so now then today tonight tomorrow yesterday meanwhile when while where what why how who if"
    " once since because though although until is are was were has have had not no thus still even"
    " such quite just only thanks thank sorry hi hello hey lol behold hail long enjoy love remember"
    " imagine what whats thats its heres theres may oh ah nice good great welcome said later soon"
    " perhaps maybe too again never always last hear see"
)
FINITE = word_set(
    "is are was were has have had said says spoke took gave made came went stood saw began fell"
    " rose"
    " met held sent built grew knew left told thought wrote won lost ran sang wept swore will shall"
    " live lives remains remain did does can"
)
SUMS = word_set(
    "total totals income budget available spent used left remaining unspent upkeep treasury balance"
    " have"
)
AROUND_SUMS = word_set(
    "grand of out in all cost i we to spend this turn thats is bonus base over and"
)
LOFTY = word_set("future tomorrow world nation society dream hope utopia era age paradise")
AROUND_A_NAME = word_set(
    "orders order actions turn t for from of by the posted post submitted nation country player"
    " name author user username official final revised updated new secret public cont continued as"
    " on at today yesterday am pm ago hours hour minutes min days day h hr d op u txt md html copy"
    " v played st nd rd th mon tue wed thu fri sat sun monday tuesday wednesday thursday friday"
    " saturday sunday jan feb mar apr may jun jul aug sep sept oct nov dec january february march"
    " april june july august september october november december"
)
"""What may stand beside a nation's name in a heading, or in the name of a file."""
PRESENT = word_set(
    "is are am will shall be im has have hereby says can does live lives remain remains"
)
COURTESIES = word_set(
    "thanks greetings regards condolences congratulations sympathy sympathies wishes heart note"
    " apologies gratitude prayers"
)
PROTESTS = word_set("condemn condemns denounce denounces deplore deplores mourn mourns")
DECISIONS = word_set(
    "ordered orders approved approves authorised authorized authorises authorizes commissioned laid"
    " signed signs ratified ratifies launched decreed decrees funded announced announces"
)
