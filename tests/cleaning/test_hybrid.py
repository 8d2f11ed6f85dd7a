import json
import subprocess
import sys
from dataclasses import replace
from importlib.resources import files

import pytest
from helpers import RAIN, record, write_lines
from hypothesis import given
from hypothesis import strategies as st
from sample_tables import ACCOUNTS, FORECAST, FORM, SALES, SHARES, TOWNS, table

from tabletruth import clean, convert
from tabletruth.cleaning.claims.checks import checked_summaries
from tabletruth.cleaning.nli import NliModel
from tabletruth.cleaning.scoring import fitted
from tabletruth.cleaning.scoring.features import FEATURES, summary_features
from tabletruth.cleaning.verbalise import premise

FILM = table(
    "The Salt Orchard",
    """field | value
    Directed by | Ilse Marwick
    Country | Portugal
    Running time | 94 minutes
    Language | Portuguese""",
)


def verdicts(base, text, **options):
    return clean([replace(base, summary=text)], **{"method": "rules"} | options)[0].verdicts


def checked_summary(base, texts):
    return checked_summaries([base], [texts])[0]


def reasons(base, text, **options):
    return [verdict.reason for verdict in verdicts(base, text, **options)]


def test_rules_import_no_model_library():
    write_lines("in.jsonl", [RAIN])
    program = (
        "import sys, tabletruth; result = tabletruth.clean('in.jsonl', 'out.jsonl', method='rules');"
        "print(result[0].summary, {'torch', 'transformers', 'huggingface_hub'} & set(sys.modules))"
    )
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert output == f"{RAIN['summary']} set()\n"


def test_the_threshold_moves_decisions_and_not_scores():
    text = "Sales peaked in 2022. The rise was caused by a government subsidy."
    strict, lenient = (verdicts(SALES, text, threshold=threshold) for threshold in (1, 0))
    assert [each.score for each in strict] == [each.score for each in lenient]
    assert [each.keep for each in strict + lenient] == [False, False, True, True]


@pytest.mark.parametrize(
    ("base", "text", "expected"),
    [
        (SHARES, "Apple was chosen by 45 percent. This was followed by cherry at 24.6 percent.", "depends_on_dropped"),
        (SHARES, "Apple was chosen by 41 percent. This was followed by cherry at 24.6 percent.", "supported"),
        (SHARES, "Apple was chosen by 45 percent. Cherry was chosen by 24.6 percent.", "supported"),
        (SALES, "In 2021, Halvard Group bought the firm. That year, sales were 1,204.3 million.", "depends_on_dropped"),
        (SALES, "Sales were 950 million in 2022. It is clear that sales peaked in 2022.", "supported"),
    ],
)
def test_a_sentence_that_needs_a_dropped_one_goes_with_it(base, text, expected):
    assert reasons(base, text)[1] == expected


@pytest.mark.parametrize(
    "text",
    [
        "Der Umsatz stieg im Jahr 2022 deutlich an. Danach blieb er stabil.",
        "Las ventas crecieron mucho durante el año 2022 y alcanzaron su máximo.",
        "Les ventes ont fortement augmenté en 2022 par rapport à 2021.",
        "Продажи заметно выросли в 2022 году.",
        "Sprzedaż wzrosła.",
        "Der Umsatz stieg 2022 auf 1.480.",
        "2022年销售额大幅增长。",
    ],
)
def test_text_that_is_not_english_is_kept_and_reported(text, caplog):
    (result,) = clean([replace(SALES, summary=text)], method="rules")
    assert result.summary == text
    assert {verdict.reason for verdict in result.verdicts} == {"not_english"}
    assert "Only English can be checked" in caplog.text


def test_a_name_in_a_script_without_capitals_leaves_a_sentence_english():
    cities = record(title="Ferries by port", header=["Port", "Ferries"], rows=[["مرسىالنور", "12"], ["Ombria", "31"]])
    assert reasons(cities, "مرسىالنور had 12 ferries. مرسىالنور had 31 ferries.") == ["supported", "misplaced_number"]


def test_rare_english_words_are_still_english():
    assert "not_english" not in reasons(SALES, "Velocipede aficionados lionised gravel randonneuring in the 2020s.")


@pytest.mark.parametrize(
    "style", ["pairs", "ta2ts", "markdown", "obeid-title", "autochart", "kantharaj", "kantharaj-labels"]
)
def test_a_linearized_string_is_checked_like_its_table(style):
    string = replace(convert([SHARES], linearize=style)[0], title="", header=[], rows=[])
    found = verdicts(string, "Apple was chosen by 41 percent. Plum was chosen by 24.6 percent.")
    assert [each.reason for each in found] == ["supported", "misplaced_number"]


@pytest.mark.parametrize(
    "text",
    [
        "Favourite fruit\nFruit,Share\nApple,41%\nCherry,24.6%\nPlum,18%",
        "Fruit\tShare\nApple\t41%\nCherry\t24.6%\nPlum\t18%",
        "Fruit | Share\nApple | 41%\nCherry | 24.6%\nPlum | 18%",
        "<table><tr><th>Fruit</th><th>Share</th></tr><tr><td>Apple</td><td>41%</td></tr>"
        "<tr><td>Cherry</td><td>24.6%</td></tr><tr><td><b>Plum</b></td><td>18%</td></tr></table>",
    ],
)
def test_a_string_of_lines_or_html_is_read_as_rows(text):
    string = record(title="", header=[], rows=[], input=text)
    assert reasons(string, "Apple got 41 percent. Plum got 24.6 percent.") == ["supported", "misplaced_number"]


def test_a_string_in_no_known_style_still_lends_its_words_and_numbers():
    string = record(title="", header=[], rows=[], input="name[The Mill] rating[4.5] area[riverside]")
    found = verdicts(string, "The Mill has a rating of 4.5. The Mill was founded by Edda Voss in 1987.")
    assert [(each.keep, each.evidence) for each in found] == [(True, []), (False, [])]


def test_a_looping_sentence_is_too_long_and_its_neighbours_are_judged():
    text = "Sales peaked in 2022. Sales were " + "very " * 300 + "high. Sales fell in 2020."
    assert reasons(SALES, text) == ["supported", "too_long", "supported"]


def test_a_long_table_with_a_long_summary():
    rows = [[f"Depot {number}x", str(1000 + 7 * number)] for number in range(5000)]
    text = " ".join(
        f"Depot {number}x shipped {1000 + 7 * number + number % 2 * 700} parcels." for number in range(100, 300)
    )
    found = verdicts(record(title="Parcels shipped", header=["Depot", "Parcels"], rows=rows), text)
    assert [each.keep for each in found] == [True, False] * 100


_PIECES = """rose fell highest lowest than more between from to and in by of the all every no not only since then , . -
    % ( ) 2020 2021 FY22 Q1 9th February 0 1 2 3 5 12 0.41 1,200 -5 half twice two million respectively year previous
    that last Sales Revenue Apple Ashby boys Redwick Stenmoor won drew wind rain north total average ranged steady over
    followed ranked second positive healthy faster goals row"""


@given(
    st.sampled_from([SALES, ACCOUNTS, SHARES, TOWNS, FORECAST, FORM, FILM]),
    st.lists(st.lists(st.sampled_from(_PIECES.split()), min_size=1, max_size=14).map(" ".join), max_size=6),
)
def test_any_order_of_words_can_be_checked(base, texts):
    summary = checked_summary(base, texts)
    assert [len(row) for row in summary_features(summary, fitted.wording())] == [len(FEATURES)] * len(texts)
    for checked in summary:
        assert premise(checked.sentence)
        cells = [cell for finding in checked.findings for cell in finding.cells]
        assert all(-1 <= row < len(base.rows) and 0 <= column < len(base.header) for row, column in cells)


_CELLS = st.sampled_from(
    ["", "-", "0", "1", "2020", "2021", "May", "Q1", "5%", "1,5", "(3)", "1e99", "2-1", "Total", "Score"]
)


@given(
    st.lists(st.lists(_CELLS | st.text(max_size=4), min_size=1, max_size=4), min_size=1, max_size=5),
    st.text(max_size=30),
)
def test_any_table_can_be_read(lines, text):
    odd = record(header=lines[0], rows=lines[1:])
    texts = [text, "It rose by 5% from 2020 to 2021, the highest since May.", "The total ranged from 0 to 1."]
    assert all(premise(each.sentence) is not None for each in checked_summary(odd, texts))


def test_the_fitted_files_are_small_and_hold_no_sentences():
    folder = files("tabletruth.data.fitted")
    assert sum(len(each.read_bytes()) for each in folder.iterdir() if each.is_file()) < 5_000_000
    assert max(len(term.split()) for term in json.loads(folder.joinpath("wording.json").read_bytes())["weights"]) == 2
    assert max(map(max, fitted.trees().features)) < len(FEATURES)


def test_a_premise_is_short_and_starts_with_the_cells_in_question():
    long = replace(SALES, rows=[[str(year), str(year * 3)] for year in range(1900, 2020)])
    text = premise(checked_summary(long, ["Sales were strong in 1950."])[0].sentence)
    assert text.startswith(f"The table shows {SALES.title}. Sales in 1950 was 5850.")
    assert len(text) < 400


@pytest.mark.models
class TestWithTheModel:
    def test_the_model_settles_what_the_checks_cannot(self):
        text = "The Salt Orchard is a European film. The Salt Orchard is in Japanese. The Salt Orchard won many prizes."
        assert reasons(FILM, text, method="hybrid")[0] == "entailed"
        assert [each.keep for each in verdicts(FILM, text, method="hybrid")] == [True, False, False]

    def test_a_settled_sentence_does_not_reach_the_model(self, monkeypatch):
        monkeypatch.setattr(NliModel, "_forward", None)
        text = "In 2021, sales were 1,204.3 million euros. In 2020, sales were 902.5 million euros."
        assert clean([replace(SALES, summary=text)])[0].summary == "In 2021, sales were 1,204.3 million euros."

    def test_any_nli_checkpoint_will_do(self):
        text = "The Salt Orchard was directed by Ilse Marwick. The Salt Orchard is a silent cartoon."
        found = verdicts(FILM, text, method="hybrid", model="facebook/bart-large-mnli")
        assert [each.keep for each in found] == [True, False]
