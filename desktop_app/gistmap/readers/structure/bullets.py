"""The bullets and labels of lists that have no markup."""

import re

_SYMBOLS = "•・◦▪▫■□●○‣⁃∙·▶►▸➢➤✓✔❑❖◆◇★→"  # These need no space after them.
_LABELS = r"[-*–]|\(?\d{1,2}[.)]|\(?[a-z]\)|[a-z]\."


def _bullet(others: str) -> re.Pattern[str]:
    return re.compile(rf"(?:(?:{_LABELS}|{others})(?=\s)|[{_SYMBOLS}])\s*")


# "—" is a bullet only in a PDF, as a typed one opens dialogue. "+" is one only when typed, as formulas wrap at it.
TYPED = _bullet(r"\+|o(?=\t| {2})")
PRINTED = _bullet("—")
