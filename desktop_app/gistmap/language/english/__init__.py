"""What rests on the grammar of English: shortening a sentence, and what its pronouns and names stand for."""
