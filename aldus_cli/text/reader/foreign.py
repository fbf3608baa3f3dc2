"""Telling when a text is in neither English nor Chinese, and so is best left whole."""

import re

from aldus_cli.text import lexicon
from aldus_cli.text.words import is_han

# Small words of other languages in the Latin script, leaving out any that English shares.
_SMALL_WORDS = frozenset(
    """der das und ist nicht ich ein eine einen dem den zu zum zur für mit auf bis beim wir sie muss noch morgen heute
    le la les des du et est pas je une pour avec dans sur au aux ce que qui nous vous il faut demain avant chez mon mes
    el los las del y es por para con una mi al hay tengo mañana antes muy pero en de
    lo gli della di che non sono una alla domani devo entro nel più
    os da dos uma não com ao amanhã até preciso você em
    het een van niet ik voor naar moet zijn op
    och att är inte jag på för og ikke jeg til av
    się nie na jest że dla jutro ve bir için bu yarın dan yang untuk saya tidak của và là tôi không""".split()
)
_SAMPLE = 2000


def is_foreign(text: str) -> bool:
    sample = text[:_SAMPLE].lower()
    letters = [character for character in sample if character.isalpha()]
    other_script = sum(character > "\u024f" and not is_han(character) for character in letters)
    if other_script and (other_script * 2 > len(letters) or len(re.findall("[\u3040-\u30ff]", sample)) > 1):
        return True
    found = re.findall(r"[^\W\d_]+", sample)
    signs = sum(word in _SMALL_WORDS for word in found)
    if not signs or any(map(is_han, letters)):
        return False
    english = sum(bool(lexicon.english(word).classes) for word in found if word not in _SMALL_WORDS and len(word) > 2)
    opens_in_english = lexicon.english(found[0]).is_verb
    return signs > english and not opens_in_english and (signs > 1 or not sample.isascii() or len(found) > 3)
