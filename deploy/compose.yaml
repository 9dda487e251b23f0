# docker compose -f deploy/compose.yaml up -d
name: seasoncast

services:
  seasoncast:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: run ${LEAGUES:-premier-league}
    environment:
      TZ: ${TZ:-UTC} # unless config.toml gives a timezone
      SEASONCAST_SOURCES__FOOTBALL_DATA_ORG__TOKEN: # taken from your shell, if set
    ports:
      - 127.0.0.1:8377:8377
    volumes:
      - home:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

volumes:
  home:
