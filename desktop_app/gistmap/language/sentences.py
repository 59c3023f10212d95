"""Where the sentences of a paragraph start and end."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from gistmap.language.identifying import UNSPACED
from gistmap.language.words import FORMULA

if TYPE_CHECKING:
    from spacy.language import Language

# Short forms in study material that spaCy's tokenizer would take for the end of a sentence.
_ABBREVIATIONS = (
    "al. approx. c. ca. Capt. cf. ch. Ch. chap. Chap. Col. Det. ed. eds. eq. Eq. Eqs. etc. fig. Fig. figs. Figs. "
    "ibid. Lt. Maj. pp. Ref. resp. Sec. sect. Sect. Sgt. spp. Sr. viz. vol. Vol."
).split()
_OTHER_ABBREVIATIONS = {
    "fr": "M. MM. Mme. Mlle. av. apr. J.-C. env. ex. p. art. éd.",
    "de": "Abb. Abs. Aufl. Bd. Chr. Jh. Kap. S. Tab. bzw. d. h. sog. u. v. vgl. z. B.",
    "es": "Sra. Srta. Dra. aprox. art. cap. ej. núm. p. pág. págs. EE. UU. a.C. d.C.",
}
# These abbreviations never end a sentence, so a capital after them starts no sentence.
_LEADS_ON = {"cf.", "Cf.", "e.g.", "E.g.", "i.e.", "I.e.", "v.", "viz.", "vs.", "Dr.", "Mr.", "Mrs.", "Ms.", "Prof."}
_NUMBERED = re.compile(r"\b(?:Nos?|Art|Nr)\. $")
_OPENERS = "\"'“‘„«([¿¡*_$#"
_END = re.compile(r"[.!?…。！？؟][\"'”’»)\]」』） ]*$")
_UNSPACED_MARK = re.compile(r"[「『（“《]|[」』）”》]|(?:[。！？!?．]|(?<=[^\x00-\x7f])\.(?= ))+ ?")
_ORDINAL = re.compile(r"\b(?:[Aa]m|[Ii]m|[Vv]om|[Zz]u[mr]|[Dd](?:e[mnrs]|ie|as)|[Ss]eit|bis) \d{1,2}\. $")
_SYMBOL = re.compile("[=|#{}\\\\\u2200-\u22ff\U0001d400-\U0001d7ff]")
_INNER_STOP = re.compile(r"[.!?؟।。！？](?=([^\w ]{0,9} \W{0,9}\w\S{0,30}))")
_WORD = re.compile(r"\w+")
LONGEST_SENTENCE = 1200
_CUT_LENGTH = 120


@cache
def pipeline(language: str = "en") -> "Language":
    import spacy

    nlp = spacy.blank(language)
    for abbreviation in _ABBREVIATIONS + _OTHER_ABBREVIATIONS.get(language, "").split():
        nlp.tokenizer.add_special_case(abbreviation, [{"ORTH": abbreviation}])  # type: ignore[union-attr]
    nlp.add_pipe("sentencizer")
    return nlp


def sentence_spans(text: str, language: str = "en") -> list[tuple[int, int]]:
    """The start and end of each sentence in a paragraph whose white space is single spaces."""
    text = FORMULA.sub(lambda formula: "X" * len(formula[0]), text)  # A stop inside a formula ends nothing.
    starts = [0]
    for start in _unspaced_starts(text) if language in UNSPACED else _spaced_starts(text, language):
        # "1." and a lone bracket are not sentences: they belong to what follows.
        if any(character.isalpha() for character in text[starts[-1] : start]):
            starts.append(start)
    starts = [cut for start, end in pairwise([*starts, len(text)]) for cut in _cuts(text, start, end)]
    return [(start, start + len(text[start:end].rstrip())) for start, end in pairwise([*starts, len(text)]) if text]


def ends_sentence(text: str) -> bool:
    return bool(_END.search(text[-10:]))


def is_whole(sentence: str) -> bool:
    """False for the halves that code, a formula or a list leave on either side of them, and for formulas."""
    if "$" in sentence:  # Each formula counts as one symbol, however long its LaTeX.
        if not any(map(str.isalpha, FORMULA.sub("", sentence))):
            return False
        sentence = FORMULA.sub("X=", sentence)
    has_words = any(map(str.isalpha, sentence)) and 25 * len(_SYMBOL.findall(sentence)) <= len(sentence) + 20
    return has_words and not sentence.endswith((":", ",", "：", "、")) and not _continues(sentence, 0)


def _unspaced_starts(text: str) -> Iterator[int]:
    """Sentence starts in Japanese and Chinese. A stop inside quotes or brackets that get closed ends nothing."""
    opened = None
    for mark in _UNSPACED_MARK.finditer(text[:-1]):
        if mark[0] in "「『（“《":
            opened = mark.start()
        elif mark[0] in "」』）”》":
            opened = None
            if mark[0] == "”" and text[mark.start() - 1] in "。！？":
                yield mark.end() + (text[mark.end()] == " ")
        elif opened is None or mark.start() - opened > _CUT_LENGTH:
            yield mark.end()


def _cuts(text: str, start: int, end: int) -> Iterator[int]:
    """Text with no full stops, such as automatic captions, is cut into lengths that a node can show."""
    yield start
    if end - start > LONGEST_SENTENCE:
        while end - start > 2 * _CUT_LENGTH:
            start = text.find(" ", start + _CUT_LENGTH, start + 2 * _CUT_LENGTH) + 1 or start + _CUT_LENGTH
            yield start


def _spaced_starts(text: str, language: str) -> Iterator[int]:
    """spaCy is shown only the words on either side of each stop, which is all that its rule looks at."""
    last = 0
    for stop in _INNER_STOP.finditer(text):
        begin, end = text.rfind(" ", max(0, stop.start() - 40), stop.start()) + 1, stop.end(1)
        begin = max(begin, stop.start() - 40)
        for start in (begin + offset for offset in _starts_in(text[begin:end], language)):
            if start > last and not _is_in_numbering(text, start) and not _continues(text, start):
                last = start
                yield start


def _is_in_numbering(text: str, start: int) -> bool:
    """Whether the stop before `start` is that of "No. 5" or of "im 19. Jahrhundert"."""
    before = max(0, start - 10)
    is_number = text[start].isdigit() and _NUMBERED.search(text, before, start)
    return bool(is_number or _ORDINAL.search(text, before, start))


def _starts_in(words: str, language: str) -> Iterator[int]:
    """spaCy's boundaries, mended where its rule of "a stop, then a word" is too simple."""
    for before, token in pairwise(pipeline(language)(words)):
        start = token.idx
        if token.is_sent_start:
            # spaCy leaves an opening quote or bracket with the sentence before.
            while start and (words[start - 1] in _OPENERS or words[start - 2 : start] == "« "):
                start -= 1
            if words[start - 1 : start] == " ":
                yield start
        elif token.is_title and token.is_stop and len(token) > 1 and _may_end_sentence(before.text_with_ws):
            yield start  # "... in the U.S. The ..."


def _continues(text: str, start: int) -> bool:
    word = _WORD.search(text, start)
    return word is None or (word[0].islower() and word[0][0].isalpha())


def _may_end_sentence(abbreviation: str) -> bool:
    return len(abbreviation) > 2 and abbreviation.endswith(". ") and abbreviation.rstrip() not in _LEADS_ON
