"""The windows for printing, worksheets, the quiz and presenting. Private to gistmap."""
