"""Running graphs: sessions, engines, plans, their state and the optimiser."""
