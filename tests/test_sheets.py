"""A file as people really save it gives the same matches, or a message that names the cause."""

import io
from datetime import UTC, date, datetime

import openpyxl
import pytest

from tests.support.homes import configure, query
from tests.support.leagues import PLAIN_LEAGUE, TINY, as_csv, invented
from updater.sources.replies import Reply
from updater.sources.source import MAX_BYTES, Hints, Unreadable

EXPECTED = [
    (date(2023, 8, 5), "São Bento", "Oakfield", (2, 1)),
    (date(2023, 8, 19), "Oakfield", "Pine Vale", (0, 0)),
    (date(2023, 9, 2), "Pine Vale", "São Bento", None),
]
CLEAN = """\
Date,Home,Away,Score
2023-08-05,São Bento,Oakfield,2-1
2023-08-19,Oakfield,Pine Vale,0-0
2023-09-02,Pine Vale,São Bento,
"""


def read(body, **hints):
    body = body.encode() if isinstance(body, str) else body
    return Reply("file", "results", body, Hints(**hints)).read(PLAIN_LEAGUE)[1]


def summary(body, **hints):
    return [(m.day, m.home, m.away, m.goals) for m in read(body, **hints)]


def with_dates(spelling):
    text = CLEAN
    for day, *_ in EXPECTED:
        text = text.replace(day.isoformat(), f'"{spelling(day)}"')
    return text


def workbook(rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes, on a sheet of their own"])
    sheet = book.create_sheet("Results")
    for row in rows:
        sheet.append(row)
    book.save(saved)
    return saved.getvalue()


SAVED = {
    **{f"separator {mark!r}": CLEAN.replace(",", mark) for mark in (";", "\t", "|", ", ")},
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")},
    "line ends": CLEAN.replace("\n", "\r\n"),
    "old line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "title and gaps": "Results, 2023\n\n" + CLEAN.replace("\n", "\n,,,\n\n") + "Source: the league\n",
    "repeated header": CLEAN.replace("0-0\n", "0-0\nDate,Home,Away,Score\nRound 3\n"),
    "upper case": CLEAN.replace("Date,Home,Away,Score", " DATE ,HOME_TEAM,Away Team,RESULT"),
    "Portuguese": CLEAN.replace("Date,Home,Away,Score", "Data,Mandante,Visitante,Placar").replace("2-1", "2 x 1"),
    "two columns": CLEAN.replace("Score", "Gols Mandante,gols_visitante").replace("2-1", "2.0,1").replace("0-0", "0,0"),
    "dashes and notes": CLEAN.replace("2-1", "2–1 (1–0)").replace("Bento,\n", "Bento,-\n"),
    **{
        spelling: with_dates(lambda day, spelling=spelling: day.strftime(spelling))
        for spelling in (
            "%d/%m/%Y", "%m/%d/%y", "%d.%m.%y", "%y-%m-%d", "%Y%m%d", "%d-%b-%y", "%a, %B %d, %Y",
            "%Y-%m-%dT00:00:00", "%d/%m/%Y 3:00 PM",
        )
    },
    "por extenso": with_dates(lambda d: f"{d.day} de {'agosto' if d.month == 8 else 'setembro'} de 2023"),
    "serial numbers": with_dates(lambda day: (day - date(1899, 12, 30)).days),
    "workbook": workbook(
        [["Results"], [], ["Date", "Home", "Away", "Home goals", "Away goals"]]
        + [[day, home, away, *(goals or ())] for day, home, away, goals in EXPECTED]
    ),
}  # fmt: skip


@pytest.mark.parametrize("way", SAVED)
def test_the_same_matches_however_saved(way):
    assert summary(SAVED[way]) == EXPECTED


def test_dates_that_could_be_read_either_way_need_the_option():
    ambiguous = with_dates(lambda day: day.strftime("%d/%m/%Y")).replace("19/08", "09/08")
    with pytest.raises(Unreadable, match=r"line 2: .*--dates day-first"):
        read(ambiguous)
    assert read(ambiguous, dates="day-first")[0].day == date(2023, 8, 5)
    assert read(ambiguous, dates="month-first")[0].day == date(2023, 5, 8)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (CLEAN.replace("0-0", "nil"), "line 3: the score 'nil'"),
        (CLEAN.replace("2-1", "02-Jan"), "line 2: .*turned it into a date"),
        (CLEAN.replace("2023-08-19", "2023-02-30"), "line 3: .*not a date"),
        (CLEAN.replace("2023-08-19", "19 Aug"), "line 3: .*not a date"),
        (
            CLEAN.replace("2023-08-19", "19/08/2023").replace("2023-09-02", "09/22/2023"),
            "line 4: .*line 3",
        ),
        (CLEAN.replace("2023-08-19", ""), "line 3: a result needs a date"),
        (CLEAN.replace("Oakfield,Pine Vale", "Oakfield,"), "line 3: a team is missing"),
        (CLEAN[: CLEAN.index("Vale,0-0")], "line 3: .*cut off"),
        (CLEAN.replace("Away", "Opponent"), "no column for away"),
        (CLEAN.replace("Score", "Ergebnis"), "'Ergebnis' seems to hold results"),
        ("Date,Home,,,Away\n2023-08-05,A,2,1,B\n", "column 3 seems to hold results"),
        (
            "Date,Home,Away,FT Result\n2023-08-05,A,B,2-1\n,B,C,P-P\n2023-08-12,C,A,0-0\n",
            "seems to hold",
        ),
        (
            "Date,Home,Away,Score,HG,AG\n2023-08-05,A,B,2-1,2,2\n",
            "line 2: .*differs from the goals",
        ),
        (
            "Date,Home,Away,Score,Status\n2023-08-05,A,B,2-1,Fixture\n",
            "line 2: .*still to be played",
        ),
        (CLEAN + ",Oak v Elm,,3-1\n", "line 5: a team is missing"),
        (CLEAN.replace("2-1", "2-1 (so far)"), "line 2: the score"),
        (CLEAN.replace("Score", "Score,Score"), "two columns are called 'Score'"),
        ("Date,Home,Away,HG,AG\n2023-08-05,A,B,1,\n", "line 2: only one side"),
        ("Date,Home,Away,HG,AG\n2023-08-05,A,B,-1,0\n", "line 2: home goals"),
        ("Date,Home,Away\n" + "2023-08-05,A,B\n" * 100_001, "more than 100,000 rows"),
        (b"PK\x03\x04 not a workbook", "not a workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 45 else "",
)
def test_a_bad_file_is_named_by_line_and_cause(body, message):
    with pytest.raises(Unreadable, match=message):
        read(body)


def test_optional_columns():
    (match,) = read(
        "Rodada;Data;Hora;Casa;Fora;Placar;Chutes casa;Chutes fora;xG casa;xG fora;Odd casa;Odd empate;Odd fora\n"
        "3ª;20/08/2023;16h30;A;B;1x0;12;7;1,4;0,6;1,90;3,40;4,20\n",
        timezone="America/Sao_Paulo",
    )
    assert (match.round, match.kickoff) == (3, datetime(2023, 8, 20, 19, 30, tzinfo=UTC))
    assert (match.shots, match.xg, match.closing_odds) == ((12, 7), (1.4, 0.6), (1.9, 3.4, 4.2))


def test_a_season_that_runs_into_july_is_still_one_season():
    days = ["2020-03-08", "2020-06-28", "2020-07-12", "2020-07-26", "2020-09-12"]
    body = "Date,Home,Away\n" + "".join(f"{day},A,B\n" for day in days)
    assert [match.season for match in read(body)] == ["2019-20"] * 4 + ["2020-21"]


def test_a_file_of_several_competitions_needs_one_chosen():
    body = "League,Date,Home,Away\nNorth,2023-08-05,A,B\nSouth,2023-08-05,C,D\n"
    with pytest.raises(Unreadable, match="North, South; choose one with --division"):
        read(body)
    assert [match.home for match in read(body, division="south")] == ["C"]


def test_nothing_of_a_bad_file_is_applied_and_a_large_one_is_refused(cli, home, tmp_path):
    configure(home)
    matches = invented(2022) + invented(2023)
    doubled = [*matches, matches[30]._replace(day=date(2023, 8, 16), score=(5, 5))]
    (tmp_path / "bad.csv").write_text(as_csv(doubled))
    (tmp_path / "large.csv").write_bytes(b" " * (MAX_BYTES + 1))
    message = cli(
        "import", TINY, *(tmp_path / name for name in ("bad.csv", "large.csv", "none.csv")), code=1
    ).err
    assert all(cause in message for cause in ("has 2 results", "20 MB", "No such file"))
    assert not query(home, "FROM events")


def test_notes_in_the_score_and_round_are_understood():
    rows = ["1,1-0 (abandoned)", "2,3-0 (awarded)", "Final round,1-1", "Semi-final,P-P"]
    matches = read(
        "Date,Home,Away,Round,Score\n" + "".join(f"2023-08-05,A,B,{row}\n" for row in rows)
    )
    assert [match.status for match in matches] == ["abandoned", "awarded", "played", "postponed"]
    assert [match.stage for match in matches] == ["regular"] * 3 + ["playoff"]
