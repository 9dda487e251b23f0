"""`config.toml`, with the environment on top."""

import difflib
import tomllib
from datetime import time
from typing import Annotated, Any, Literal, get_args

import tzlocal
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, ValidationError
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from updater.errors import UsageError
from updater.home import Home
from updater.league.definition import Timezone
from updater.simulation import MAX_SIMULATIONS, USUAL_SIMULATIONS

SourceName = Literal["file", "football-data-org", "openligadb", "openfootball", "football-data-uk"]


def _web_address(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise ValueError("it must start with http:// or https://")
    return url.rstrip("/")


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class SourceSettings(Section):
    enabled: bool | None = None  # unset means the source's own default
    base_url: Annotated[str, AfterValidator(_web_address)] | None = None
    token: SecretStr | None = None


class Sources(Section):
    order: tuple[SourceName, ...] = get_args(SourceName)
    deadline_seconds: float = Field(20, gt=0)
    openfootball: SourceSettings = SourceSettings()
    openligadb: SourceSettings = SourceSettings()
    football_data_org: SourceSettings = SourceSettings()
    football_data_uk: SourceSettings = SourceSettings()

    def of(self, source: str) -> SourceSettings:
        return getattr(self, source.replace("-", "_"), SourceSettings())


class Service(Section):
    poll_minutes: float = Field(360, gt=0)  # the longest wait
    busy_poll_minutes: float = Field(10, gt=0)  # just after a match
    report_time: time = time(3)
    keep_reports: int = Field(0, ge=0)  # dated ones; zero keeps all
    serve: bool = True
    host: str = "127.0.0.1"
    port: int = Field(8377, ge=0, le=65535)


NoticeKind = Literal["summary", "swing", "clinch", "stale"]


class Notifications(Section):
    urls: tuple[SecretStr, ...] = ()
    on: tuple[NoticeKind, ...] = get_args(NoticeKind)
    swing: float = Field(0.15, gt=0, le=1)


class LeagueSettings(Section):
    """How a league is followed. Every other key is part of its definition."""

    model_config = ConfigDict(frozen=True, extra="allow")

    follow: bool = True
    files: tuple[str, ...] = ()
    dates: Literal["day-first", "month-first"] | None = None
    file_timezone: Timezone | None = None
    file_division: str | None = None


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SEASONCAST_", env_nested_delimiter="__", frozen=True, extra="forbid"
    )

    simulations: int = Field(USUAL_SIMULATIONS, ge=1, le=MAX_SIMULATIONS)
    past_seasons: int = Field(5, ge=0, le=40)
    timezone: Timezone = Field(default_factory=lambda: tzlocal.get_localzone_name() or "UTC")
    service: Service = Service()
    notifications: Notifications = Notifications()
    sources: Sources = Sources()
    leagues: dict[str, LeagueSettings] = Field(default_factory=dict)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    def league(self, slug: str) -> LeagueSettings:
        return self.leagues.get(slug.replace("-", "_"), LeagueSettings())

    @property
    def league_slugs(self) -> list[str]:
        return [key.replace("_", "-") for key in self.leagues]


def load_settings(home: Home) -> Settings:
    try:
        values = tomllib.loads(home.config.read_text("utf-8-sig")) if home.config.exists() else {}
        # Environment variables cannot hold hyphens, so both are read with underscores.
        for section in ("sources", "leagues"):
            if isinstance(values.get(section), dict):
                values[section] = {k.replace("-", "_"): v for k, v in values[section].items()}
        return Settings(**values)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{home.config} is not valid TOML in UTF-8: {error}") from None
    except SettingsError as error:
        raise UsageError(f"{error}. Write a list in a variable as JSON.") from None
    except ValidationError as error:
        where = f"{home.config} or a SEASONCAST_ variable"
        raise UsageError(f"Wrong setting in {where}:\n{explain(error, Settings)}") from None


def explain(error: ValidationError, model: type[BaseModel], prefix: str = "") -> str:
    """Name each wrong key and its fix. Values are left out, since one may be a token."""
    lines = []
    for problem in error.errors():
        key = ".".join(map(str, problem["loc"]))
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            close = difflib.get_close_matches(key.rpartition(".")[2], _key_names(model), 1)
            message = "unknown key; " + (f"did you mean {close[0]}?" if close else "remove it")
        lines.append(f"  {(prefix + key).rstrip('.')}: {message}")
    return "\n".join(lines)


def _key_names(model: type[BaseModel]) -> set[str]:
    schema: dict[str, Any] = model.model_json_schema()
    parts = (schema, *schema.get("$defs", {}).values())
    return {name for part in parts for name in part.get("properties", ())}
