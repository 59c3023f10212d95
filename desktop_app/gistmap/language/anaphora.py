"""Anaphora: English sentences that refer back, and so make no sense without the one before."""

import re

ANAPHORIC_OPENING = re.compile(
    r"\W*(?:Th(?:is|ese|at|ose|ey|eir|en|us|erefore)|Its?|He|She|His|Her|However|But|And|So|Such|Also|Instead|Yet|Here|"
    r"Both|Each|Another|Others?|Hence|Again|Now|Similarly|Likewise|Conversely|Finally|Furthermore|Moreover|Otherwise|"
    r"Consequently|Nevertheless|Additionally|For (?:example|instance)|In (?:addition|contrast|other words|this|fact)|"
    r"\w+ th(?:is|ese)|(?:First|Second|Third)(?:ly)?(?=,)|In turn|Next|Note|Notice|Recall|Consider|Suppose|Let|"
    r"As a result|On the other hand|The (?:latter|former|same|following|other))\b"
)
