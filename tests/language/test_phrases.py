from gistmap.language.rake import Rake
from gistmap.language.wordpieces import WordPieces
from gistmap.language.words import phrase_key


def test_rake_ranks_runs_of_content_words_by_degree():
    sentence = "The Calvin cycle is in the stroma, near thylakoid membrane proteins."
    assert Rake([sentence], "en")(sentence) == ["near thylakoid membrane proteins", "Calvin cycle", "stroma"]


def test_plurals_and_capitals_share_a_key():
    assert phrase_key("Cell Bodies") == phrase_key("cell body") != phrase_key("cell")


def test_word_pieces_take_the_longest_match_and_skip_a_dateline():
    pieces = WordPieces(["[PAD]", "[UNK]", "cafe", "c", "##s", "."])
    assert pieces.encode("PARIS (Wire) -- Cafés zzz.", 10) == [2, 4, 1, 5]
    assert pieces.encode("Cafés zzz.", 1) == [2]
