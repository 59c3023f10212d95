"""Text that every map format can hold."""

import re

_FORBIDDEN_IN_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def storable(text: str) -> str:
    return _FORBIDDEN_IN_XML.sub("", re.sub("\r\n?", "\n", text))
