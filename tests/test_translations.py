"""The catalogues are sound and compiled, and reasons and documents come out in their language."""

import gettext
from datetime import date, datetime
from io import BytesIO
from zoneinfo import ZoneInfo

import pytest
from pypdf import PdfReader

from rankbook.documents.typesetting import text, unprintable
from rankbook.model.reasons import Note, Place, Reason, long_date
from rankbook.wording import say
from rankbook.wording.languages import LANGUAGES, supported
from translations import catalogues, extraction
from translations.checks import faults, forms
from translations.traditional import in_traditional

SHIPPED = [catalogues.compiled_path(language) for language in catalogues.languages()]
GAMES = "event,date,round,white,black,white_rank,black_rank,result\n" + "".join(
    f"Cup,2026-04-01,{n},Ann Ash,{name},15k,15k,1-0\n" for n, name in enumerate(["Bo", "Cy", "Di", "Ed", "Flo"], 1)
)


def printed(path):
    return "".join("".join(page.extract_text() for page in PdfReader(path).pages).split()).lower()


def test_every_language_has_a_catalogue():
    assert sorted(["en", *catalogues.languages()]) == sorted(LANGUAGES)


@pytest.mark.parametrize("language", catalogues.languages())
def test_a_catalogue_keeps_the_placeholders_and_is_what_is_shipped(language):
    catalogue = catalogues.read(language)
    assert catalogues.problems(catalogue) == []
    with catalogues.compiled_path(language).open("rb") as file:
        shipped = gettext.GNUTranslations(file)._catalog
    written = [form for each in catalogue if each.id and catalogues.is_translated(each) for form in forms(each.string)]
    assert sorted(form for key, form in shipped.items() if key) == sorted(written), "run translations/update"
    assert catalogues.compiled_path(language).read_bytes() == catalogues.as_mo(catalogue), "run translations/update"


@pytest.mark.parametrize(
    ("english", "translated", "found"),
    [
        (
            "{name} won {points:+}.",
            "{name} gagne {points}.",
            ["{points:+} is missing", "{points} is not in the English"],
        ),
        ("Round %(round)s", "Ronde %(round)", ["%(round)s is missing", "% is not in the English"]),
        ("Pay <b>%(due)s</b>", "Payez <b>%(due)s", ["the HTML tags differ"]),
        ("Delete it?", 'Supprimer "ceci" ?', ['" is not in the English']),
        ("%(n)s%% chance", "%(n)s % de chances", ["% must be written %%"]),
        (("One win", "{count} wins"), ("Une victoire", "{count} victoires"), []),
        (("One win", "{count} wins"), ("胜一局",), ["{count} is missing"]),
    ],
)
def test_a_translation_that_would_break_a_page_is_found(english, translated, found):
    assert list(faults(english, translated)) == found


def test_every_kind_of_mark_is_extracted(tmp_path, monkeypatch):
    (tmp_path / "a.py").write_text('N_("a"), Plural("b", "bs", "figure"), pgettext_lazy("sense", "c"), str("d")\n')
    (tmp_path / "a.html").write_text(
        '<ul>\n    <li>{% translate "e" %}\n'
        "  {% blocktranslate count n=2 %}f{% plural %}{{ n }} fs{% endblocktranslate %}"
    )
    monkeypatch.setattr(extraction, "SOURCE", tmp_path)
    found = [(message.context, message.id) for message in extraction.marked_text() if message.id]
    assert found[:5] == [(None, "a"), (None, ("b", "bs")), ("sense", "c"), (None, "e"), (None, ("f", "%(n)s fs"))]
    assert ("setting", "Currency") in found


def test_a_code_finds_its_language():
    codes = {
        "fr": ["fr-CA", "FR"],
        "zh_Hans": ["zh", "zh_CN", "zh-Hans-HK", "zh-SG"],
        "zh_Hant": ["zh-TW", "zh-HK", "zh_MO", "zh-Hant", "zh-Hant-CN", "zh_TW.UTF-8"],
        None: ["de", "", "../fr"],
    }
    assert {language: {*map(supported, each)} for language, each in codes.items()} == {it: {it} for it in codes}


@pytest.mark.parametrize(
    ("simplified", "expected"),
    [
        ("导入文件“{name}”", "匯入檔案「{name}」"),
        ("双循环", "雙循環"),
        ("请在棋手表中填写", "請在棋手表中填寫"),
        ("让子折合", "讓子折合"),
        ("换发证书", "換發證書"),
        ("一并发送", "一併傳送"),
    ],
)
def test_traditional_chinese_has_taiwans_words_and_a_tournaments_sense(simplified, expected):
    assert in_traditional(simplified) == expected


def test_the_fonts_have_every_character_of_every_language():
    texts = ["".join(gettext.GNUTranslations(BytesIO(path.read_bytes()))._catalog.values()) for path in SHIPPED]
    for language in LANGUAGES:
        texts += [say(long_date(date(2026, month, 1)), language) for month in range(1, 13)]
        texts.append(say(Reason("file.too_many_games", most=10_000), language))
    assert unprintable(text(each)["text"] for each in texts) == set()


def test_a_certificate_in_traditional_chinese(cli, monkeypatch):
    monkeypatch.setenv("RANKBOOK_LANGUAGE", "zh-HK")
    cli.ok("certify", cli.file("games.csv", GAMES), "--pdf", "one.pdf")
    assert all(words in printed("one.pdf") for words in ("圍棋", "證書", "2026年4月1日"))


def test_french_has_its_own_numbers_plurals_and_punctuation():
    def french(what):
        return say(what, "fr").replace("\N{NO-BREAK SPACE}", "_").replace("\N{NARROW NO-BREAK SPACE}", "_")

    assert [french(Reason("pairing.points", count=n)) for n in (0, 1.5, 2)] == ["0 point", "1,5 point", "2 points"]
    assert [say(Reason("pairing.points", count=n)) for n in (0, 1.0, 1.5)] == ["0 points", "1 point", "1.5 points"]
    assert "10_000" in french(Reason("file.too_many_games", most=10_000))
    assert [french(long_date(date(2026, 4, day))) for day in (1, 18)] == ["1er avril 2026", "18 avril 2026"]
    assert french(Note(Reason("common.text", text=(1, 2, 3)), Place("a.csv", 1200))) == "a.csv, ligne 1200_: 1, 2 et 3"


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["2026-04-01", "2026-04-01 14:05+08:00", "1 April 2026", "1.5, 2 and {0}"]),
        ("de", ["2026-04-01", "2026-04-01 14:05+08:00", "1 April 2026", "1.5, 2 and {0}"]),
        ("fr", ["1 avr. 2026", "1 avr. 2026, 14:05", "1er avril 2026", "1,5, 2 et {0}"]),
        ("zh_TW", ["2026年4月1日", "2026年4月1日 14:05", "2026年4月1日", "1.5、2和{0}"]),
    ],
)
def test_figures_follow_the_language_and_english_dates_stay_as_programs_read_them(language, expected):
    moment = datetime(2026, 4, 1, 14, 5, tzinfo=ZoneInfo("Asia/Taipei"))
    figures = (moment.date(), moment, long_date(moment.date()), (1.5, 2, "{0}"))
    assert [say(Reason("common.text", text=figure), language) for figure in figures] == expected


def test_the_command_line_speaks_the_language_asked_for_and_then_forgets_it(cli, monkeypatch):
    games = cli.file("games.csv", GAMES)

    def reason(*flags):
        return next(line["reason"] for line in cli.json("certify", games, *flags)["players"] if line["certificate"])

    assert reason("--language", "fr").startswith("Inscription comme 15k")
    assert "证书" in reason("--language", "zh_CN")
    assert "Ce fichier n’existe pas" in cli.refused("certify", "missing.csv", "--language", "fr")
    assert "en, fr, zh_Hans" in cli.refused("certify", games, "--language", "de")
    assert reason().startswith("Entered at 15k")
    monkeypatch.setenv("RANKBOOK_LANGUAGE", "fr")
    cli.ok("standings", games, "--pdf", "chart.pdf")
    assert "classementaprèslaronde5" in printed("chart.pdf")


def test_a_certificate_in_two_languages(cli):
    school = cli.file("school.toml", 'language = "fr"\nsecond_language = "zh_CN"\n')
    cli.ok("certify", cli.file("games.csv", GAMES), "--school", school, "--pdf", "both.pdf")
    both = printed("both.pdf")
    assert all(words in both for words in ("certificatdeniveaudego", "1eravril2026", "围棋", "2026年4月1日"))
    assert "certifies" not in both
    cli.ok("certify", "games.csv", "--school", school, "--pdf", "both.pdf", "--language", "en")
    assert all(words in printed("both.pdf") for words in ("thiscertifiesthat", "围棋"))
