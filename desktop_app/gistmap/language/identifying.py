"""Which language a text is in."""

import re
from collections import Counter

NAMES = {
    "en": "English", "fr": "French", "de": "German", "es": "Spanish", "it": "Italian", "pt": "Portuguese",
    "nl": "Dutch", "ru": "Russian", "ar": "Arabic", "ja": "Japanese", "zh": "Chinese", "xx": "another language",
}  # fmt: skip
UNSPACED = ("ja", "zh")
SAMPLE = 20_000
_COMMONEST = {
    "en": "the of and to is in that it for are with as was this by be from or you",
    "fr": "le la les des et est un une du que qui dans pour sur pas au sont ce de",
    "de": "der die das und ist nicht ein eine den von zu mit sich auf für dem werden im wird",
    "es": "el la los las y es un una del que en por con para se al como su de",
    "it": "il la di che è un una del della per con non sono gli le nel si dei e",
    "pt": "o os as que é um uma do da em para com não dos das por se ao de",
    "nl": "de het een van en is dat op te zijn voor met niet die aan worden wordt ook in",
    "ru": "и в не на что с по как это из для от к а о или",
    "ar": "في من على إلى أن التي الذي عن هذا هذه هو هي مع",
}


def language_of(text: str) -> str:
    """A key of NAMES. A text with hardly any function words counts as English if it is nearly all ASCII."""
    step = max(1, len(text) // SAMPLE) * 200
    sample = " ".join(text[i : i + 200] for i in range(0, len(text), step)) if step > 200 else text
    kana, han = (len(re.findall(pattern, sample)) for pattern in ("[\u3040-\u30ff]", "[\u4e00-\u9fff]"))
    words = Counter(re.findall(r"[^\W\d]+", sample.lower()))
    if kana + han > words.total():
        return "ja" if 10 * kana > han else "zh"
    hits = {language: sum(words[word] for word in common.split()) for language, common in _COMMONEST.items()}
    best = max(hits, key=hits.__getitem__)
    if hits[best] >= max(2, 0.08 * words.total()):
        return best
    return "en" if sum(count for word, count in words.items() if word.isascii()) >= 0.85 * words.total() else "xx"
