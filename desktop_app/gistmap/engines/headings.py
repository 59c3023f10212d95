"""Headings that name no topic."""

import re

# Left out of a map, with its text.
NO_SUBJECT = re.compile(
    r"[\d. ]*(?:acknowledge?ments?\b.*|licen[cs]e(?: CC.*)?|licencia|copyright|funding|contributor list|contributors|"
    r"competing interests|conflicts? of interests?|authors?['’]? contributions|about the authors?|autores\b.*|"
    r"(?:extra )?exercises?|review questions|bibliographical note|"
    r"additional files?|supplementary material|thank you\W*|thanks\W*)",
    re.I,
)
# Left out where enough other sections name topics.
RETELLING = re.compile(
    r"[\d. ]*(?:abstract|preface|(?:chapter )?summary|(?:learning )?objectives|lesson topics|agenda|outline)", re.I
)
# Its terms are better taken from where the text brings them in.
RECAP = re.compile(
    r"[A-Z]?[\d. ]*(?:glossary|key (?:terms|points)|(?:\w+ )?summary|abstract|contents|lesson topics)", re.I
)
# Its sentences ask or announce, and do not teach.
ASIDE = re.compile(
    r"[\d. ]*(?:exercises?|exercices?|ejercicios|problems|(?:review )?questions|(?:learning )?objectives|solution|"
    r"extra exercises?)",
    re.I,
)
