"""From the words of a stretch to the scores of its topics and facts."""
