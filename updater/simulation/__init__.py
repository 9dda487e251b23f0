"""State + fixtures + rules + seed → counts. Pure: no database, clock or network."""

USUAL_SIMULATIONS, MAX_SIMULATIONS = 100_000, 100_000_000
