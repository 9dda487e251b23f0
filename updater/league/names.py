"""What spelling says about club names. It is a hint: alike names can be different clubs."""

import difflib
import re
from collections.abc import Collection, Mapping
from functools import cache

from anyascii import anyascii

from updater.errors import UsageError

# Legal forms and small words, which feeds add and drop freely.
FILLER = frozenset(
    """a ac acf ad af afc and as bc bsc ca calcio cd cf cfc club clube cp cr cs da de del di do e ec
    fbpa fc fco fk fr fsv futbol futebol gd hsc if ogc osc rc rcd sad sbv sc sco sd se sk sl sm
    spvgg ss ssc ssv sv the tsg tsv uc ud us vfb vfl""".split()  # noqa: SIM905
)
SHORT_FORMS = {"utd": "united", "weds": "wednesday", "st": "saint", "sp": "sporting"}


@cache
def plain(name: str) -> str:
    """Without case, accents or punctuation."""
    words = re.findall(r"[a-z0-9]+", re.sub(r"['.`]", "", anyascii(name).lower()))
    return " ".join(words) or name


@cache
def core(name: str) -> tuple[str, ...]:
    """The words that tell a club from others: no legal form, no founding year."""
    words = [SHORT_FORMS.get(word, word) for word in plain(name).split()]
    return tuple([w for w in words if w not in FILLER and not w.isdigit()] or words)


@cache
def alike(first: str, second: str) -> bool:
    """Whether one could be short for the other, as `Man Utd` is for `Manchester United FC`."""
    from rapidfuzz.fuzz import ratio

    def within(short: str, long: str) -> bool:
        words = (*core(long), *plain(long).split())
        return all(
            any(word.startswith(part) or ratio(word, part) >= 85 for word in words)
            for part in core(short)
        )

    return within(first, second) or within(second, first)


def every_name(shipped: Mapping[str, str], seen: Mapping[str, str]) -> dict[str, str]:
    """Clubs by name. A shipped name follows its club through a rename in this home."""
    return {name: seen.get(club, club) for name, club in shipped.items()} | dict(seen)


def find_team(typed: str, clubs: Mapping[str, str], teams: Collection[str], season: str) -> str:
    """The team that a person means: by any known name, or by words that only one team has."""
    by_plain = {plain(name): club for name, club in clubs.items()}
    if club := clubs.get(typed) or by_plain.get(plain(typed)):
        if club not in teams:
            raise UsageError(f"{club} is not in this league in {season}.")
        return club
    by_plain = {name: club for name, club in by_plain.items() if club in teams}
    words = set(plain(typed).split())
    fitting = sorted({club for name, club in by_plain.items() if words <= set(name.split())})
    if len(fitting) == 1:
        return fitting[0]
    close = difflib.get_close_matches(plain(typed), by_plain, 3)
    if options := fitting or sorted({by_plain[name] for name in close}):
        raise UsageError(f"Which team is {typed!r}? Did you mean {' or '.join(options)}?")
    raise UsageError(f"No team is called {typed!r}. In {season}: {', '.join(sorted(teams))}.")
