"""The gaps of a worksheet or a quiz, which `classroom` puts in a map and `drawing` paints as empty boxes."""

BLANK = "\ufdd0"  # This Unicode noncharacter starts the text of a gap. The rest of the text is the gap's number.
