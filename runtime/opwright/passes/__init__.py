"""From a graph to a cheaper one with the same results."""
