"""From an op's attrs and its inputs' types to a checked `Call`."""
