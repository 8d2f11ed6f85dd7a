import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabletruth.core.errors import RecordError
from tabletruth.core.sentences import locate_sentences, split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "It was No. 1 vs. St. Louis.",
        "Sales rose in the U.S. ¶Then it fell.",
        "It earned Rs. 200 Cr. in 2023.",
        "It earned 200 Cr. ¶Net profit fell.",
        "It earned 946 Cr. Rs. ¶The firm grew.",
        "Pay was highest in the U.S. , at 14 U.S. dollars . ¶This was a record .",
        "It rose in 2019 . ¶53 percent agreed .",
        "The U.S. Army grew 2.5 percent.",
        "It reached 30°C. ¶Humidity fell to 20%. ¶Winds were light.",
        "It reached 30 deg C. ¶Humidity fell.",
        "J. K. Orrin led Brask Inc. and Velm Ltd. through Jan. 2020.",
        "How many play ? ¶About 250 million .",
        "They called it `` a success . '' ¶Sales rose .",
        'They called it "a success." ¶Sales rose.',
        "It cost 167 dollars.¶The index is based on velm.com bookings.",
        "Some fruit, e.g. Apples, sold well.",
        "Sales rose. ¶eShop sales fell.",
        "sales rose . ¶they fell again .",
        "Headline\n\n¶A sentence that is\nwrapped.",
        "Findings:\n¶1. Sales rose\n¶2. Costs fell",
        "销量上升。¶成本下降。",
        "No end mark",
    ],
)
def test_sentences_start_at_the_marks(marked):
    text = marked.replace("¶", "")
    assert [text[start:end] for start, end in split_sentences(text)] == [part.strip() for part in marked.split("¶")]


@given(st.lists(st.sampled_from([*" \n.?!\"')(,", "U.S.", "The", "rose", "2", "No", "''", "é", "。"])).map("".join))
def test_spans_are_ordered_and_hold_all_but_white_space(text):
    spans = split_sentences(text)
    assert all(start < end for start, end in spans)
    assert locate_sentences(text, [text[start:end] for start, end in spans]) == spans
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())


def test_given_sentences_are_found_whatever_their_spacing():
    assert locate_sentences(" A  b. A b. Rest.", ["A b.", "A b ."]) == [(1, 6), (7, 11)]


@pytest.mark.parametrize("sentences", [["Two.", "One."], ["Three."], [""]])
def test_given_sentences_must_stand_in_the_summary(sentences):
    with pytest.raises(RecordError, match="sentence"):
        locate_sentences("One. Two.", sentences)
