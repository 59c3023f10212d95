"""Questions, messages, and the windows for printing, worksheets, the quiz and presenting."""
