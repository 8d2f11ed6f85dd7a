"""What is particular to each source, on invented responses."""

import io
import json
import zipfile

import pytest
from helpers import write
from invented_sites import (
    CRAWLS,
    archive,
    company_facts,
    cricket_match,
    espn_cricket,
    espn_summary,
    fact,
    forecast,
    goal_match,
    groww_statement,
    html_table,
    imd_city,
    page,
    props,
    season,
)
from loopback import Reply

import tabletruth
from tabletruth import TabletruthError


def read(source, content, target=(), **options):
    path = write("saved", content if isinstance(content, str | bytes) else json.dumps(content))
    return tabletruth.scrape(source, target, from_file=path, **options)


def test_sec_takes_five_full_years_as_last_restated():
    old = [*(fact(year, year) for year in range(2017, 2022)), fact(2021, 5, "2023-02-01")]
    new = [fact(2022, 6), fact(2022, 7, start="10-01"), fact(2023, 8, form="10-Q")]
    assets = [fact(2022, 90, start=None)]
    income, balance = read("sec-edgar", company_facts(7, "Tarvel", Revenues=old, SalesRevenueNet=new, Assets=assets))
    assert income.header[1:] == [f"{year}-12-31" for year in range(2018, 2023)]
    assert (income.rows, balance.rows) == ([["Revenue", "2018", "2019", "2020", "5", "6"]], [["Total Assets", "90"]])


def test_sec_keeps_to_the_reporting_currency():
    facts = company_facts(7, "Tarvel")
    facts["facts"]["us-gaap"]["Revenues"]["units"] = {"USD": [fact(2024, 1)], "CNY": [fact(2023, 6), fact(2024, 7)]}
    (income,) = read("sec-edgar", facts)
    assert income.title.endswith("(CNY)") and income.rows == [["Revenue", "6", "7"]]


def test_a_name_is_looked_up_in_the_listing(site):
    site.pages, failures = dict(CRAWLS["sec-edgar"].pages), []
    options = {"base_url": site.url, "delay": 0, "contact": "tester@example.org", "failures": failures}
    (record,) = tabletruth.scrape("sec-edgar", ["nrv.b", "TVLL"], **options)
    assert "0000000008" in record.id and "did you mean 'tvl'" in failures[0].message


def test_groww_refuses_another_statement_than_the_one_asked_for(site):
    site.pages["/stocks/*"] = groww_statement("mill", "income-statement")
    with pytest.raises(TabletruthError, match="expected the cash-flow, and found the income-statement"):
        tabletruth.scrape("groww", "mill", base_url=site.url, delay=0, tables="cash-flow")


def test_groww_follows_an_index(site):
    members = props(indexData={"childAssets": [{"header": {"searchId": "mill-3"}}]})
    site.pages = CRAWLS["groww"].pages | {"/indices/top": page(data=members)}
    (record,) = tabletruth.scrape("groww", "indices/top", base_url=site.url, delay=0, tables="summary")
    assert (record.header[1:], record.rows) == (["Mar '22", "Mar '23"], [["Revenue", "120450", "131200.5"]])


def test_imds_older_pages_run_over_new_year(site):
    table = html_table([["Date", "Min Temp", "Max Temp"], ["31-Dec", "9.0", "21.0"], ["01-Jan", "NA", "20.0"]])
    site.pages["/citywx/menu_test.php"] = page('<a href="city_weather_test.php?id=11">Pellam</a>')
    site.pages["/citywx/city_weather_test.php?id=11"] = page(f"Forecast For: Pellam Dated :Dec 31, 2025 {table}")
    (record,) = tabletruth.scrape("imd", "page/all", base_url=site.url, delay=0)
    assert (record.id, record.rows[1][0]) == ("imd/pellam-11/forecast/2025-12-31", "2026-01-01")


def test_imds_district_comes_from_the_target_or_the_file():
    table = html_table([["Forecast Date", "Validity", "Rainfall(mm)"], ["2025-06-02", "2025-06-01 - 2025-06-02", "4"]])
    markup = page(f'<select class="myselect1"><option>Choose<option>PELLAM</select>{table}')
    with pytest.raises(TabletruthError, match="cannot tell the district"):
        read("imd", markup)
    assert tabletruth.scrape("imd", from_file=write("pellam.html", markup))[0].context["district"] == "PELLAM"
    (record,) = read("imd", markup, "Ombria/Ashby")
    assert (record.context["state"], record.rows) == ("Ombria", [["2025-06-02", "2025-06-01", "2025-06-02", "4"]])


@pytest.mark.parametrize("gone", [Reply(status=404), Reply(status=403), page("A new site")])
def test_ipl_turns_to_espn_when_the_feed_is_gone(site, gone):
    site.pages = {"/ipl/*": gone, "/apis/v2/sports/cricket/8048/standings?season=2024": espn_cricket(2024)}
    (record,) = tabletruth.scrape("ipl", 2024, base_url=site.url, delay=0)
    assert "espn.com" in record.source.url and record.rows[0][:2] == ["1", "Pellam Rams"]
    assert tabletruth.scrape("ipl", 2024, base_url=site.url, offline=True) == [record]


def test_another_season_than_the_one_asked_for_is_refused(site):
    site.pages["/apis/*"] = espn_cricket(2024)
    with pytest.raises(TabletruthError, match="answered with the season 2024"):
        tabletruth.scrape("espncricinfo", "ipl/1999", base_url=site.url, delay=0)


def test_ipl_reads_the_page_that_a_browser_filled():
    rows = [
        ["POS", "", "TEAM", "P", "W", "L", "NRR", "PTS", "Recent Form"],
        ["1", "", "PR", "2", "2", "0", "0.5", "4", "W W"],
    ]
    table, form = read("ipl", page(html_table(rows, body='id="pointsdata"'), title="IPL 2031 Points Table"))
    assert (table.rows, form.rows) == ([["1", "PR", "2", "2", "0", "4", "0.5"]], [["PR", "W,W", "2", "0"]])


def test_goal_standings_form_and_head_to_head(site):
    keys = "position played win draw lose goalsFor goalsAgainst goalsDifference points".split()
    ranking = dict(zip(keys, [1, 2, 1, 1, 0, 3, 1, 2, 4], strict=True)) | {"team": {"name": "Redwick"}}
    league = {"competition": {"name": "Harbour League"}, "standings": {"tables": [{"rankings": [ranking]}]}}
    past = goal_match("2025-03-01", "Stenmoor", "Redwick", (2, 0))
    match = goal_match("2025-04-01", "Redwick", "Stenmoor", None) | {
        "form": {"allTeamA": {"matches": [{"match": past}]}}
    }
    site.pages = {
        "/en/laliga/table/*": page(data=props(content=league)),
        "/en/results/2025-04-01": page(data=props(content={"liveScores": [{"matches": [match]}]})),
        "/api/competition-matches*": {"gamesets": [{"matches": [match]}]},
        "/en/match/a-v-b/m1": page(data=props(content={"match": match, "h2h": {"matches": [past]}})),
    }
    table, form, meetings = tabletruth.scrape(
        "goal", ["laliga", "2025-04-01", "laliga/matches"], base_url=site.url, delay=0
    )
    assert table.rows == ["1 Redwick 2 1 1 0 3 1 2 4".split()]
    assert (
        form.rows
        == [["L", *meetings.rows[0]]]
        == [["L", "Stenmoor", "2 - 0", "Redwick", "1 Mar, 2025", "Harbour League"]]
    )


def test_espn_football_reads_home_and_away_and_both_forms_of_head_to_head():
    summary = espn_summary("Redwick")
    form, meetings = read("espn-football", summary)
    assert (form.rows[0][:4], [row[:3] for row in meetings.rows]) == (
        ["W", "Stenmoor", "0 - 3", "Redwick"],
        [["Oldhaven", "1 - 1", "Redwick"]],
    )
    assert read("espn-football", summary | {"headToHeadGames": summary["lastFiveGames"]})[1].rows == [form.rows[0][1:]]


def test_openfootball_leaves_knock_outs_out_of_the_table():
    data = season("Harbour League 2025")
    score = {"ft": [0, 0], "et": [1, 1], "p": [4, 2]}
    data["matches"].append(
        {"round": "Final", "date": "2025-05-01", "team1": "Redwick", "team2": "Oldhaven", "score": score}
    )
    table, *_, meetings = read("openfootball", data)
    assert [" ".join(row) for row in table.rows] == [
        "1 Oldhaven 2 1 1 0 4 3 +1 4",
        "2 Redwick 2 1 0 1 4 3 +1 3",
        "3 Stenmoor 2 0 1 1 1 3 -2 1",
    ]
    assert meetings.rows[0][1] == "1 - 1 (4 - 2 on penalties)"
    cup = season("Cup 2025", ("A", "B", 1, 0), ("C", "D", 1, 0), ("A", "C", 1, 0))
    assert not any("standings" in record.id for record in read("openfootball", cup))


@pytest.mark.parametrize(
    ("first", "second", "outcome", "target", "counted"),
    [
        ((90, 80, 10), (91, 63, 2), {"winner": "Kites", "by": {"wickets": 8}}, None, ["90/20.0", "91/10.3"]),
        ((160, 120, 4), (99, 70, 10), {"winner": "Rams", "by": {"runs": 61}}, None, ["160/20.0", "99/20.0"]),
        (
            (160, 120, 4),
            (90, 72, 3),
            {"winner": "Rams", "method": "D/L", "by": {"runs": 19}},
            (12, 110),
            ["109/12.0", "90/12.0"],
        ),
        (
            (160, 120, 4),
            (60, 45, 1),
            {"winner": "Kites", "method": "D/L", "by": {"runs": 5}},
            None,
            ["55/7.3", "60/7.3"],
        ),
        ((160, 120, 4), (10, 9, 0), {"result": "no result"}, None, ["0/0.0", "0/0.0"]),
    ],
)
def test_net_run_rate_follows_the_all_out_and_rain_rules(first, second, outcome, target, counted):
    match = cricket_match(first, second, outcome, target and {"overs": target[0], "runs": target[1]})
    (table,) = read("cricsheet", archive(match), tables="standings")
    assert next(row for row in table.rows if row[1] == "Rams")[-2:] == counted


def test_an_unpacked_archive_reads_like_the_archive():
    content = CRAWLS["cricsheet"].pages["/downloads/new_json.zip"]
    zipfile.ZipFile(io.BytesIO(content)).extractall("cup")
    assert tabletruth.scrape("cricsheet", from_file="cup") == read("cricsheet", content)
    with pytest.raises(TabletruthError, match="no season 2020; it has 2025"):
        read("cricsheet", content, "cup/2020")


def edited(data, *path):
    *keys, last, value = path
    inner = data
    for key in keys:
        inner = inner[key]
    inner[last] = value
    return data


@pytest.mark.parametrize(
    ("source", "data", "cause"),
    [
        ("open-meteo", edited(forecast(20), "daily", "temperature_2m_max", [1]), "a value for each of the 3 days"),
        ("imd", edited(imd_city("11", "Pellam"), 1, "2025-12-31", {"F_MAX": None}), "for each of the 3 slots"),
        ("imd", edited(imd_city("11", "Pellam"), 0, "fmin", ["20"]), r"\[0\]\.fmin"),
        (
            "espncricinfo",
            edited(espn_cricket(2024), "children", 0, "standings", "entries", 0, "stats", []),
            r"stats\.rank",
        ),
        ("espncricinfo", edited(espn_cricket(2024), "children", 0, "standings", "entries", []), "expected rows"),
        ("openfootball", edited(season("L 2025"), "matches", 0, "score", {"full": [1, 0]}), r"matches\[0\]\.score\.ft"),
        ("groww", groww_statement("mill", "cash-flow").replace("<td>736", "<td>Chart</td><td>736"), "expected"),
    ],
)
def test_a_change_is_named_and_shifts_nothing(source, data, cause):
    with pytest.raises(TabletruthError, match=cause):
        read(source, data)


def test_sec_prefers_the_better_concept_and_takes_no_banks_fees_for_revenue():
    concepts = {"NetIncomeLoss": [fact(2022, 250)], "ProfitLoss": [fact(2022, 400, "2025-01-01")]}
    concepts |= {
        "NoninterestIncome": [fact(2022, 100)],
        "RevenueFromContractWithCustomerExcludingAssessedTax": [fact(2022, 40)],
    }
    assert read("sec-edgar", company_facts(7, "Bank", **concepts))[0].rows == [
        ["Non-interest Income", "100"],
        ["Net Profit", "250"],
    ]


def test_cricsheet_keeps_the_formats_of_a_tour_apart():
    matches = [cricket_match((160, 120, 4), (99, 70, 10), {"winner": "Rams"}) for _ in range(2)]
    for match, kind in zip(matches, ("T20", "ODI"), strict=True):
        match["info"]["match_type"] = kind
    titles = [record.title for record in read("cricsheet", archive(*matches), tables="form")]
    assert {"Rams: last match in Harbour Cup (T20) 2025", "Rams: last match in Harbour Cup (ODI) 2025"} <= set(titles)


def test_an_archive_that_unpacks_to_too_much_is_refused():
    with zipfile.ZipFile("cup.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("1.json", b" " * 20_000_001)
    with pytest.raises(TabletruthError, match="more than 20,000,000 bytes"):
        tabletruth.scrape("cricsheet", from_file="cup.zip")
