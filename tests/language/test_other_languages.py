import pytest

import gistmap
from gistmap.readers import read_pasted

TEXTS = {
    "fr": [
        "M. Pasteur a étudié l’eau de la rivière, cf. p. 12.",
        "« Est-ce que la levure est vivante ? »",
        "Le savant le pense.",
    ],
    "de": ["Im 19. Jahrhundert wurde z. B. die Eisenbahn gebaut.", "Sie ist für die Industrie wichtig, vgl. Abb. 3."],
    "es": [
        "La Sra. Ruiz explica la fotosíntesis en la pág. 4.",
        "¿Qué es la clorofila?",
        "¡Es un pigmento de la hoja!",
    ],
    "ja": ["光合成は葉緑体で行われる。", "本の題名は「緑だ！植物の話」である。", "酸素はどこから来るのか？"],
    "zh": ["光合作用在叶绿体中进行。", "老师说：“植物需要阳光。”", "氧气从哪里来？"],
}
LABELS = {"fr": "eau", "de": "Eisenbahn", "es": "clorofila", "ja": "葉緑体", "zh": "叶绿体"}


def read(language):
    return read_pasted(("" if language in ("ja", "zh") else " ").join(TEXTS[language]))


@pytest.mark.parametrize("language", TEXTS)
def test_the_language_and_its_sentences_are_found(language):
    document = read(language)
    assert (document.language, [sentence.text for sentence in document.sentences]) == (language, TEXTS[language])


@pytest.mark.parametrize("language", TEXTS)
def test_labels_are_phrases_and_one_notice_says_how_they_were_found(language):
    proposal = gistmap.generate(read(language))
    labels = [node.text for node in proposal.nodes.values()]
    assert all(len(label) < 30 and label not in TEXTS[language] for label in labels)
    (notice,) = proposal.notices
    assert "only English" in notice


@pytest.mark.parametrize("language", TEXTS)
def test_nouns_are_content_words_and_grammar_is_not(language):
    from gistmap.language.words import words

    text = read(language).text
    content = {text[word.start : word.end] for word in words(text, language) if word.content}
    assert LABELS[language] in content
    assert content.isdisjoint({"la", "l’", "die", "は", "で", "在"})
