"""Cuts English into tokens, and reduces words to stems under which a sentence and a label can meet."""

import re
import sys
from itertools import chain

from Stemmer import Stemmer

from tabletruth.core.characters import unaccented, usual_characters
from tabletruth.core.memory import remembered
from tabletruth.core.numbers import CURRENCY_SIGNS

_TOKEN = re.compile(
    r"""(?:[A-Za-z]\.){2,} | U\.[SK]\b | (?!FY)[A-Z]{2,}-\d+\b | [Cc]ovid-19 | n['’]t\b | [^\W\d_]+(?=n['’]t\b)
      | Rs(?=\d) | [^\W\d_]+\d*
      | \d{4}-\d\d-\d\d | \d{4}[-/](?:0?[1-9]|1[0-2])[-/][0-3]?\d\b | \d\d?/\d\d?/(?:\d{4}|\d\d)\b
      | \d\d?\.\d\d?\.\d{4}\b | \d\d?-\d\d?-(?:19|20)\d\d\b | \d\d?:\d\d(?::\d\d)?
      | (?:(?<![\w%)])(?!(?<=\d{4}\ )[-–]\d{4}\b)[-−–])?(?:[CURRENCY][-−]?)?
        (?:\d{1,3}(?:[ \xa0\u202f\u2009'’]\d{3})+(?!,?\d)(?:\.\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)
        (?:(?:st|nd|rd|th|s)\b)?
      | \S""".replace("CURRENCY", CURRENCY_SIGNS),
    re.VERBOSE,
)
_ACROSS_A_SPACE = re.compile(r"\d\s(?:\d{3}\b|[-–]\d{4})")
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z\d])|_|(?<=[a-z]{2})\.(?=[a-z]{2})")
_COUNTRY_NAMES = re.compile(r"\bUnited (?:States(?: of America)?|Kingdom)\b|\bEuropean Union\b|\bGreat Britain\b")
_COUNTRY_CODES = {"United S": "USA", "United K": "UK", "European": "EU", "Great Br": "UK"}
_MOJIBAKE = re.compile("[ÂÃâ][^\\x00-\\x7f]")
_STEMMER = Stemmer("english", 0)

FUNCTION_WORDS = frozenset(
    """a an and are as at be been being by did do does for from had has have having he her his in into is it its of on
    or per s she than that the their them there these they this those to was were which who whose with""".split()
)
# The first word of each line stands for the others.
_SYNONYMS = """
    usa u.s. u.s u.s.a. american americans america
    uk u.k. u.k british britain britons brits
    female woman women girl girls
    male man men boy boys
    child children kid kids
    people person persons individuals
    coronavirus covid-19 covid
    population inhabitants residents
    worldwide world global globally
    percent percentage pct %
    dollar usd $
    euro eur €
    pound gbp £
    rupee rs inr ₹
    maximum max
    minimum min
    average avg mean
    temperature temp temps
    rain rainfall precipitation rainy
    cloud cloudy cloudiness
    humidity humid
    octa okta oktas octas
    degree deg °
    celsius c
    revenue turnover
    loss lost lose
    expense expenditure expenditures spending spent spend
    employee staff workforce
    sale sold sell
    ton tonne tonnes
    meter metre metres
    netherlands dutch
    france french
    spain spanish
    germany german germans
    italy italian italians
    china chinese
    japan japanese
    canada canadian canadians
    sweden swedish swedes
    denmark danish danes
    finland finnish finns
    norway norwegian norwegians
    poland polish poles
    ireland irish
    scotland scottish
    switzerland swiss
    greece greek
    turkey turkish
    portugal portuguese
    belgium belgian belgians
    mexico mexican mexicans
    brazil brazilian brazilians
    europe european europeans
"""
_MAIN_WORD = {word: line.split()[0] for line in _SYNONYMS.splitlines() for word in line.split()}


def tokenise(text: str) -> list[str]:
    """Words, dates, numbers with their sign and grouping, and single marks."""
    if not text.isascii():
        if _MOJIBAKE.search(text):
            from ftfy import fix_encoding

            text = fix_encoding(text)
        text = usual_characters(text)
    if "Uni" in text or "Britain" in text:
        text = _COUNTRY_NAMES.sub(lambda name: _COUNTRY_CODES[name[0][:8]], text)
    if _ACROSS_A_SPACE.search(text):
        return _TOKEN.findall(text)
    # Words repeat, so most are cut only once.
    return list(chain.from_iterable(map(_piece_tokens, text.split())))


@remembered
def _piece_tokens(piece: str) -> tuple[str, ...]:
    return tuple(map(sys.intern, _TOKEN.findall(piece)))


@remembered
def stem(token: str) -> str:
    """The stem of a word or the plain digits of a number; empty for a function word or a mark."""
    word = "usa" if token == "US" else token.lower()
    word = _MAIN_WORD.get(word, word)
    if word in FUNCTION_WORDS or not word[-1].isalnum():
        return word.replace(".", "") if len(word) > 3 and word[-1] == "." else ""
    if not word[0].isalpha():
        return word.replace(",", "").lstrip(CURRENCY_SIGNS)
    if not word.isascii():
        word = unaccented(word)
    if len(word) > 5 and word.endswith(("ian", "ians", "ean", "eans", "can", "cans")):
        word = word.removesuffix("s")[:-1]  # "Indian" meets "India"
    return sys.intern(_STEMMER.stemWord(word))


@remembered
def stems_of(words: str) -> frozenset[str]:
    """A word list as stems, so that one form stands for all."""
    return frozenset(filter(None, map(stem, words.split())))


@remembered
def label_stems(label: str) -> tuple[str, ...]:
    return tuple(filter(None, map(stem, tokenise(label))))


def spaced(label: str) -> str:
    """`TempMax`, `temp_max` and `temp.max` as two words."""
    is_plain = (label.istitle() or label[1:].islower()) and label.replace(" ", "").isalpha()
    return label if is_plain else _CAMEL_HUMP.sub(" ", label)
