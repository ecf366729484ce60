"""Sessions, the protocol of the engines behind them, and the NumPy engine."""
