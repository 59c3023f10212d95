"""What opens an item of a list that has no markup."""

import re

_SYMBOLS = "•・◦▪▫■□●○‣⁃∙·▶►▸➢➤✓✔❑❖◆◇★→"  # These need no space after them.
_LABELS = r"[-*–]|\(?\d{1,2}[.)]|\(?[a-z]\)|[a-z]\."


def _bullet(others: str) -> re.Pattern[str]:
    return re.compile(rf"(?:(?:{_LABELS}|{others})(?=\s)|[{_SYMBOLS}])\s*")


# Each has the signs that mislead in the other: a typed "—" opens dialogue, and a printed "+" carries on a formula.
TYPED = _bullet(r"\+|o(?=\t| {2})")
PRINTED = _bullet("—")
