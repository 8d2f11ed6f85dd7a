"""Small tables about invented entities, one for each shape that the checks read."""

from tabletruth import Record


def table(title, text, **fields):
    header, *rows = ([cell.strip() for cell in line.split("|")] for line in text.strip().splitlines())
    return Record(id="t", title=title, header=header, rows=rows, **fields)


SALES = table(
    "Sales of Norvik Bikes from 2018 to 2022 (in million euros)",
    """Year | Sales
    2022 | 1,480.6
    2021 | 1,204.3
    2020 | 610.2
    2019 | 902.5
    2018 | 740.3""",
)
ACCOUNTS = table(
    "Tarvel Mills: results (₹ crore)",
    """Particulars | FY21 | FY22 | FY23 | FY24
    Revenue | 1,20,450 | 1,31,200 | 1,53,920 | 1,80,675
    Expenses | 98,100 | 1,12,900 | 1,41,300 | 1,79,875
    Net Profit | 8,200 | 8,050 | 4,100 | (1,200)
    Debt To Equity | 0.41 | 0.42 | 0.41 | 0.42""",
)
SHARES = table(
    "Favourite fruit in Ombria in 2023",
    """Fruit | Share of respondents
    Apple | 41%
    Cherry | 24.6%
    Plum | 18%
    Quince | 9.4%
    Other | 7%""",
)
TOWNS = table(
    "Pupils in the towns of Velmora in 2021",
    """Town | Girls | Boys
    Ashby | 520 | 480
    Brill | 310 | 365
    Corran | 95 | 80
    Dunmere | 740 | 705""",
)
FORECAST = table(
    "Forecast for Pellam",
    """Date | Rainfall(mm) | TempMax(deg C) | TempMin(deg C) | WindSpeed(m/s) | WindDirection(deg) | CloudCover(octa)
    2024-02-07 | 0 | 22 | 9 | 12 | 310 | 7
    2024-02-08 | 0 | 24 | 8 | 16 | 292 | 8
    2024-02-09 | 6 | 21 | 6 | 15 | 300 | 8
    2024-02-10 | 0 | 23 | 7 | 14 | 325 | 7""",
)
FORM = table(
    "Redwick's last five matches",
    """Team1 | Score | Team2 | Date
    Redwick | 2 - 2 | Oldhaven | 17 Feb, 2024
    Marlick City | 1 - 3 | Redwick | 13 Feb, 2024
    Redwick | 5 - 1 | Stenmoor | 8 Feb, 2024
    Redwick | 1 - 0 | Brannock United | 4 Feb, 2024
    Tessel Bay | 4 - 1 | Redwick | 1 Feb, 2024""",
)
PORTS = table(
    "Containers handled (thousands)",
    """Year | Port | Containers
    2020 | Avenel | 120
    2020 | Sundmark | 141
    2021 | Avenel | 138
    2021 | Sundmark | 135
    2022 | Avenel | 152
    2022 | Sundmark | 127""",
)
QUARTERS = table(
    "Visitors to Kingsmead Arcade",
    """Quarter | Visitors
    Q3 '22 | 9,480
    Q4 '22 | 12,350
    Q1 '23 | 7,900
    Q2 '23 | 8,610
    Q3 '23 | 8,840""",
)
RACE = table(
    "Hill race results",
    """Rank | Runner | Club | Time (min) | Wins
    1 | Ilse Marrow | Fellside | 41 | 6
    2 | Nora Quist | Tarnside | 44 | 2
    3 | Petra Oake | Harriers | 47 | 2
    4 | Wren Dacey | Striders | 52 | 1""",
)
JOBLESS = table(
    "Unemployment rate by region (%)",
    """Region | 2019 | 2020 | 2021 | 2022
    Norland | 9.1 | 8.4 | 7.2 | 6.0
    Sudmark | 5.0 | 6.9 | 7.7 | 8.8
    Ostvale | 3.1 | 3.4 | 3.3 | 3.5""",
)
OPPONENTS = table(
    "Redwick results",
    """Date | Opponent | Result | Score
    3 Aug 2024 | Oldhaven | W | 2-0
    10 Aug 2024 | Stenmoor | L | 0-4
    17 Aug 2024 | Tessel Bay | W | 3-1
    24 Aug 2024 | Brannock | L | 1-2""",
)
