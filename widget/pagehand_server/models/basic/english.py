"""English words: splitting, stems, and those that carry no value."""

import re
from functools import lru_cache

from pagehand._contract.word_forms import stem as stem

WORD = re.compile(r"[^\W_]+(?:['’._/&-][^\W_]+)*[+#]*|&")


def wordset(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = wordset("a an the my our your his her their this that these those some any another")
FUNCTION_WORDS = DETERMINERS | wordset(
    """i me we us you he she him it they them its mine one ones myself i'm im i'd i'll i've we're
    we'd we'll we've you're you've it's that's there's what's whats where's wheres who's how's
    let's lets am is are was were be been being do does did done have has had having can could
    will would shall should may might must don't dont doesn't didn't isn't aren't hasn't haven't
    can't cannot won't not no what which who whom whose when where why how there here and or but
    if so as than then because while & of to in into on onto at by for from with without about
    under over below above between near around up down out off through within per via after
    before during until back away all each every both either other more most less least much many
    few very too also just only still yet already again now ever even quite really instead
    anymore else such rather"""
)
# Words that narrow a request. They are no part of a name, but to pass over one changes the sense.
QUALIFIERS = wordset(
    """cheap cheaper cheapest affordable expensive best today next every each except unless if until
    before after less half both other"""
)
# Words of asking and of courtesy, which are no part of the thing asked for.
FILLERS = QUALIFIERS | wordset(
    """please pls plz kindly thanks thank hi hello hey ok okay yes yeah sure well actually maybe
    perhaps sorry um oh want wants wanted wanna need needs needed like love wish prefer looking
    searching seeking interested wondering wonder hoping trying know tell give get got getting
    see show find help sell sells selling sold offer buy buying cost costs costing price prices
    priced available availability anything something everything somewhere anywhere stuff thing
    things item items kind kinds sort sorts type types nice good decent currently right far called
    named titled given using regarding related budget dollar dollars euro euros pound pounds bucks
    quid usd eur gbp max maximum min minimum happen left come comes carry chance possible
    recommend suggest x"""
)
# The only words that a write may leave unused without raising a doubt. Any word that is not
# listed could change what is asked for, as "but" does in "remove all but one".
HARMLESS = wordset(
    """a an the my our your this that these those another i me we us you u it them one ones i'm
    im i'd i'll we'd we'll it's let's lets is am can could will would do and so then to in into on
    onto at for from of with out off as there here also too now anymore please pls plz kindly
    thanks thank hi hello hey ok okay yes yeah sure well sorry um oh want wanna need like
    love item items called named titled x dollar dollars euro euros pound pounds bucks"""
)
SMALL_WORDS = FUNCTION_WORDS | FILLERS
NEGATIONS = wordset("no not don't dont never without non exclude excluding disable off")

# Everyday names for the same thing, so that a tool needs no example for each.
_SYNONYMS = {
    "cart": "basket bag trolley",
    "order": "parcel package shipment delivery purchase",
    "quantity": "qty",
    "home": "homepage",
    "booking": "reservation",
}
SYNONYMS = {word: usual for usual, words in _SYNONYMS.items() for word in words.split()}


# The commonest words of Spanish, French, German, Italian, Portuguese and Dutch that English lacks.
_FOREIGN = wordset(
    """el la los las un una unos del al y en es mi mis tu su que por para con como donde cuanto cual
    quiero necesito puedo tiene tienen tienes hay esta dos hola gracias pedido carrito de
    le les une des du au aux et est je vous mon ma mes pour avec dans sur pas ce qui quel veux
    voudrais avez bonjour merci commande panier der das den dem ein eine einen und ist ich sie mein
    meine meinen wie wo nicht mit auf zu bitte habe haben zwei il lo gli di della alla nel che mio
    mia dov'è sono vorrei voglio ciao o os um uma da na meu minha quero onde tem het een ik mijn
    van waar niet wil"""
)


def is_foreign(text: str) -> bool:
    """Whether the text, outside its quotations, is plainly not English."""
    text = re.sub(r'"[^"]*"|“[^”]*”', "", text[:1000])
    words = [part for word in split(text) for part in word.split("-")]
    english = sum(len(word) > 2 and word in SMALL_WORDS for word in words)
    # A short one, or an accent, may be part of a name: "dulce de leche", "crème brûlée".
    signs = sum(1 + (len(word) > 3) for word in words if word in _FOREIGN) + 2 * ("¿" in text)
    signs += sum(not word.isascii() for word in words) if signs else 0
    # Other scripts may put no space between their words.
    signs += sum(letter.isalpha() and letter > "\u036f" for letter in text)
    return signs > 1 and signs > 2 * english


def fold(word: str) -> str:
    return word.casefold().replace("’", "'")


def split(text: str) -> list[str]:
    return [fold(word) for word in WORD.findall(text)]


def split_name(name: str) -> list[str]:
    """The words of `getOrderStatus`, `order_id` or `/my-account`."""
    return list(_split_name(name))


@lru_cache(maxsize=4096)
def _split_name(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return re.findall(r"[^\W_]+", spaced.casefold())


@lru_cache(maxsize=4096)
def stems(text: str) -> frozenset[str]:
    """The stems of a text's or a name's words, without its function words."""
    words = (
        part
        for word in WORD.findall(text)
        if fold(word) not in FUNCTION_WORDS
        for part in split_name(word)
    )
    return frozenset(stem(word) for word in words if word not in FUNCTION_WORDS)


def usual(word: str) -> str:
    """The most common name for what the word means."""
    return SYNONYMS.get(word) or SYNONYMS.get(word.removesuffix("s"), word)


def root(word: str) -> str:
    return stem(usual(word))
