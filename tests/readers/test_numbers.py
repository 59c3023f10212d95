"""A number, a sign or a formula says in the document what it says on the page, in every format."""

import io
from html import escape

import docx
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from lxml import etree
from reportlab.platypus import Paragraph, SimpleDocTemplate

import gistmap
from gistmap.cli import main
from gistmap.language.words import token_spans
from gistmap.readers.notation import formulas

SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
ODF = (
    " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "text", "style"))
    + ' xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0" xmlns:xlink="http://www.w3.org/1999/xlink"'
)
SQUARE = "<m:oMath><m:sSup><m:e><m:r><m:t>r</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup></m:oMath>"
MATHML = "<math><msup><mi>r</mi><mn>2</mn></msup></math>"
AREA = "The area grows with $r^{2}$ in a circle."
# Each sentence as HTML, and as it should be read.
SENTENCES = {
    "Light covers 3 × 10<sup>8</sup> m s<sup>-1</sup> in space.": "Light covers 3 × 10⁸ m s⁻¹ in space.",
    "Each Ca<sup>2+</sup> ion binds H<sub>2</sub>O over 5 m<sup>2</sup>.": "Each Ca²⁺ ion binds H₂O over 5 m².",
    "The 1<sup>st</sup> war began early<sup>5-7</sup> here.<sup>12</sup>": "The 1st war began early here.",
    "Take weight/height<sup>2</sup> or 2000<sup>2</sup> in feet<sup>3</sup>.": "Take weight/height² or 2000² in feet³.",
    "The cells<sup>7</sup> take up <sup>14</sup>C at 25<sup>o</sup>C.": "The cells⁷ take up ¹⁴C at 25°C.",
    "A square of a<sup>2</sup>b<sup>2</sup> has 2<sup>n</sup> parts.": "A square of a²b² has 2ⁿ parts.",
    "The Sun has <strike>nine</strike> eight planets in all.": "The Sun has eight planets in all.",
    'A grain is 40 <font face="Symbol">m</font>m wide at most.': "A grain is 40 µm wide at most.",
}


def runs(html):
    """Each stretch of text, with the tag around it."""
    root = etree.fromstring(f"<p>{html}</p>")
    return [(root.text, ""), *(pair for child in root for pair in ((child.text, child.tag), (child.tail or "", "")))]


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def word(sentences, by_style=False):
    document = docx.Document()
    looks = {"sup": ("superscript", True), "sub": ("subscript", True), "strike": ("strike", True)}
    looks["font"] = ("name", "Symbol")
    for tag, look in looks.items():
        setattr(document.styles.add_style(tag, WD_STYLE_TYPE.CHARACTER).font, *look)
    for sentence in sentences:
        paragraph = document.add_paragraph()
        for text, tag in runs(sentence):
            run = paragraph.add_run(text, tag if tag and by_style else None)
            if tag and not by_style:
                setattr(run.font, *looks[tag])
    return saved(document)


def slides(sentences):
    deck = pptx.Presentation()
    frame = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text_frame
    looks = {"sup": {"baseline": "30000"}, "sub": {"baseline": "-25000"}, "strike": {"strike": "sngStrike"}}
    for sentence in sentences:
        paragraph = frame.add_paragraph()
        for text, tag in runs(sentence):
            run = paragraph.add_run()
            run.text, run.font.name = text, "Symbol" if tag == "font" else None
            run.font._element.attrib.update(looks.get(tag, {}))
    return saved(deck)


def printed(sentences):
    paragraphs = [Paragraph(text.replace('"Symbol">m', '"Symbol">µ')) for text in sentences]
    SimpleDocTemplate(file := io.BytesIO()).build(paragraphs)
    return file.getvalue()


def spans(sentences, opening, tag="span"):
    def span(text, look):
        return f"<{tag} {opening(look)}>{escape(text)}</{tag}>" if look else escape(text)

    return ["".join(span(*run) for run in runs(sentence)) for sentence in sentences]


def paragraphs(sentences):
    return "".join(f"<p>{sentence}</p>" for sentence in sentences)


CSS = {
    "sup": "position: relative; top: -0.5em",
    "sub": "vertical-align: sub",
    "strike": "text-decoration: underline line-through",
    "font": "font-family: 'Symbol', serif",
}
SHEET = "".join(f"p > .{name} {{ {rule} }}" for name, rule in CSS.items())


@pytest.fixture
def odt(packed):
    def odt(body, **members):
        content = f"<office:document-content {ODF}>{body}</office:document-content>"
        kind = "application/vnd.oasis.opendocument.text"
        return packed("a.odt", {"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content} | members)

    return odt


@pytest.fixture(params=["docx", "styled docx", "pptx", "pdf", "odt", "epub", "html", "class", "style", "md"])
def document(request, write, packed, odt):
    classed = paragraphs(spans(SENTENCES, lambda look: f'class="{look}"'))
    match request.param:
        case "docx" | "styled docx":
            return write("a.docx", word(SENTENCES, request.param != "docx"))
        case "pptx":
            return write("a.pptx", slides(SENTENCES))
        case "pdf":
            return write("a.pdf", printed(SENTENCES))
        case "odt":
            looks = {"sup": 'text-position="super 58%"', "sub": 'text-position="-33% 58%"'}
            looks |= {"strike": 'text-line-through-style="solid"', "font": 'font-name="Symbol1"'}
            style = '<style:style style:name="{}"><style:text-properties style:{}/></style:style>'
            lines = spans(SENTENCES, lambda look: f'text:style-name="{look}"', "text:span")
            return odt(
                "".join([*(style.format(*look) for look in looks.items()), *map("<text:p>{}</text:p>".format, lines)])
            )
        case "epub":
            members = {"META-INF/container.xml": '<c><rootfile full-path="p"/></c>', "css/a.css": SHEET}
            members["p"] = '<p><item id="a" href="text/a"/><itemref idref="a"/></p>'
            return packed("a.epub", members | {"text/a": f'<link rel="stylesheet" href="../css/a.css"/>{classed}'})
        case "class":
            return write("a.html", f"<style>{SHEET}</style>{classed}")
        case "style":
            return write("a.html", paragraphs(spans(SENTENCES, lambda look: f'style="{CSS[look]}"')))
    return write(f"a.{request.param}", paragraphs(SENTENCES) if request.param == "html" else "\n\n".join(SENTENCES))


def texts(path):
    return [sentence.text for sentence in gistmap.read(path).sentences]


def test_raised_struck_and_symbol_text(document):
    assert texts(document) == list(SENTENCES.values())


@pytest.mark.parametrize(
    ("html", "read"),
    [
        ("It is 10<sup>2.5</sup> times V<sub>max</sub> here.", "It is 10^(2.5) times V_max here."),
        ("It is 10<sup>10<sup>3</sup></sup> in all.", "It is 10^(10³) in all."),
        ("It is 10<sup>-</sup><b><sup>6</sup></b> or 10<sup>8.</sup>", "It is 10⁻⁶ or 10⁸."),
        ("Energy = ½ × mass × (speed)<sup>2</sup> in all.", "Energy = ½ × mass × (speed)² in all."),
        (
            "A room of 5 metres<sup>2</sup> (a small one)<sup>2</sup> will do.",
            "A room of 5 metres² (a small one)² will do.",
        ),
        (
            'It has 300<sup><a href="#n">4</a></sup> or 20<a href="#n"><sup>5</sup></a> cells.',
            "It has 300 or 20 cells.",
        ),
        ('It has <a href="/wiki#m">5 m<sup>2</sup></a> of skin<sup>[a]</sup>.', "It has 5 m² of skin."),
        ("Au XIX<sup>e</sup> siècle, M<sup>me</sup> Curie a lu.", "Au XIXe siècle, Mme Curie a lu."),
        ("It is so <sup>as small print says</sup> today.", "It is so as small print says today."),
        ("Pasted \uf061 rays go \uf0e0 far.¹²", "Pasted α rays go → far."),
    ],
)
def test_what_raised_text_means(write, html, read):
    assert texts(write("a.html", f"<p>{html}</p>")) == [read]


def test_subtitles(write):
    cue = "1\n00:00:01,000 --> 00:00:02,000\nIt is <s>9</s> 10<sup>8</sup> of <i>H</i><sub>2</sub>O."
    assert texts(write("a.srt", cue)) == ["It is 10⁸ of H₂O."]


def test_a_rule_through_a_label_is_no_strike(tmp_path):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(path := tmp_path / "a.pdf"))
    canvas.drawString(100, 500, sentence := "A glacier is a slow river of ice.")
    canvas.line(50, 503.5, 500, 503.5)
    canvas.line(100, 498.5, 140, 498.5)
    canvas.save()
    assert texts(path) == [sentence]


def test_a_printed_fraction_keeps_both_numbers(pdf):
    words = [(70, 200, "The volume of a ball is"), (174, 196, "4", 7), (174, 203.5, "3", 7), (182, 200, "of that one.")]
    assert texts(pdf(words)) == ["The volume of a ball is 4/3 of that one."]


def word_with(write, inner):
    document = docx.Document()
    run = '<w:r><w:t xml:space="preserve">{}</w:t></w:r>'.format
    document.element.body.insert(
        0, parse_xml(f"<w:p {SPACES}>{run('The area grows with ')}{inner}{run(' in a circle.')}</w:p>")
    )
    return write("a.docx", saved(document))


@pytest.mark.parametrize(
    ("inner", "read"),
    [
        (SQUARE, "$r^{2}$"),
        (f"<mc:AlternateContent><mc:Choice>{SQUARE}</mc:Choice>"
         "<mc:Fallback><w:r><w:t>r2</w:t></w:r></mc:Fallback></mc:AlternateContent>", "$r^{2}$"),
        (f'<w:del>{SQUARE}</w:del><w:r><w:sym w:font="Symbol" w:char="F070"/></w:r>', "π"),
        ('<w:r><w:t>r</w:t></w:r><w:r><w:rPr><w:position w:val="6"/></w:rPr><w:t>2</w:t></w:r>', "r²"),
        ('<w:r><w:t>r</w:t></w:r><w:r><w:rPr><w:dstrike/><w:strike w:val="0"/></w:rPr><w:t>2</w:t></w:r>', "r"),
        ('<w:r><w:object><OLEObject ProgID="Equation.3"/></w:object></w:r>', "[formula]"),
    ],
)  # fmt: skip
def test_what_word_holds_within_a_sentence(write, inner, read):
    assert texts(word_with(write, inner)) == [f"The area grows with {read} in a circle."]


def test_an_equation_on_a_slide_keeps_its_text_box(write):
    deck = pptx.Presentation(io.BytesIO(slides(["The area grows with <b> in a circle.</b>"])))
    box = deck.slides[0].placeholders[1].element
    box.xpath(".//a:r")[0].addnext(etree.fromstring(f"<m {SPACES}>{SQUARE}</m>"))
    holder = etree.fromstring(f"<mc:AlternateContent {SPACES}><mc:Choice/><mc:Fallback/></mc:AlternateContent>")
    box.addnext(holder)
    holder[1].append(etree.fromstring(etree.tostring(box)))
    holder[0].append(box)
    assert texts(write("a.pptx", saved(deck))) == [AREA]


def test_a_formula_object_in_writer(odt):
    frame = '<draw:frame><draw:object xlink:href="./Object 1"/></draw:frame>'
    path = odt(f"<text:p>The area grows with {frame} in a circle.</text:p>", **{"Object 1/content.xml": MATHML})
    assert texts(path) == [AREA]


@pytest.mark.parametrize(
    "formula",
    [
        MATHML,
        r"\(r^{2}\)",
        f'<span class="katex"><span class="katex-mathml">{MATHML}</span><span class="katex-html">r2</span></span>',
        f"<mjx-container><mjx-math>r2</mjx-math><mjx-assistive-mml>{MATHML}</mjx-assistive-mml></mjx-container>",
        f'<span class="MathJax_Preview">r2</span><span class="MathJax">r2{MATHML}</span>'
        '<script type="math/tex">r^{2}</script>',
        '<span class="mwe-math-element"><span style="display: none"><math><semantics><mi>r</mi><annotation '
        r'encoding="application/x-tex">{\displaystyle r^{2}}</annotation></semantics></math></span><img></span>',
        '<img class="math" alt="r^{2}">',
    ],
)
def test_a_formula_on_a_web_page_is_read_once(write, formula):
    assert texts(write("a.html", f"<p>The area grows with {formula} in a circle.</p>")) == [AREA]


@pytest.mark.parametrize(
    "sentence",
    [r"It is $9.8\,m/s^{.5}$ or $a*b*c<d$ here.", r"So $n! = 3. X_{a} + Y_{b}$ holds.", "It is 2*3*4 for $5 or $6."],
)
def test_markdown_leaves_formulas_alone(write, sentence):
    assert texts(write("a.md", sentence)) == [sentence]


@pytest.mark.parametrize(
    ("markup", "latex"),
    [
        ("<oMath><f><num><t>1</t></num><den><rad><deg/><e><t>𝑥%</t></e></rad></den></f></oMath>",
         r"\frac{1}{\sqrt{x\%}}"),
        ("<oMath><sSup><e><d><e><t>a+b</t></e></d></e><sup><t>2</t></sup></sSup></oMath>", "(a+b)^{2}"),
        ('<oMath><nary><naryPr><chr val="∑"/></naryPr><sub><t>i</t></sub><e><t>x</t></e></nary></oMath>', "∑_{i} x"),
        ("<oMath><func><fName><t>sin</t></fName><e><acc><e><t>θ</t></e></acc></e></func></oMath>", r"\sin \hat{θ}"),
        ("<math><mroot><mi>x</mi><mn>3</mn></mroot><mover><mi>v</mi><mo>→</mo></mover></math>", r"\sqrt[3]{x}\vec{v}"),
        ("<math><mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts></math>", "{}_{6}^{14}C"),
        ("<math><msup><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></msup><mfrac/></math>",
         r"{a+b}^{2}\frac{}{}"),
    ],
)  # fmt: skip
def test_formulas_as_latex(markup, latex):
    convert = formulas.from_office if "oMath" in markup else formulas.from_mathml
    assert formulas.inline(convert(etree.fromstring(markup))) == f"${latex}$"


@pytest.mark.parametrize("term", ["10⁻⁶", "Ca²⁺", "SO₄²⁻", "10^(2.5)", "C_(2n+2)", r"$\frac{1}{2} m v^{2}$"])
def test_no_label_can_cut_a_number_or_a_formula(term):
    assert (2, 2 + len(term)) in token_spans(f"a {term}, b")


@pytest.mark.parametrize("kind", ["ksm", "ssm"])
def test_an_exponent_reaches_the_flash_cards(write, tmp_path, kind):
    path = write("a.docx", word(["The speed of light is 3 × 10<sup>8</sup> metres a second.", *list(SENTENCES)[1:]]))
    main(["map", str(path), "--kind", kind, "-o", str(tmp_path / "a.tsv")])
    cards = (tmp_path / "a.tsv").read_text(encoding="utf-8")
    assert "3 × 10⁸" in cards
    assert " 108" not in cards


def test_yake_cuts_no_exponent(write):
    path = write("a.txt", "The constant is 10⁻¹⁴ in pure water. Ice floats on the sea.")
    labels = [node.text for node in gistmap.generate(path, kind="ksm", labels="yake").nodes.values()]
    assert len(labels) > 1
    assert all("10⁻¹⁴" in label for label in labels if "¹⁴" in label)
