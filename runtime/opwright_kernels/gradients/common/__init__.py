"""Parts that the gradient rules of several groups share."""
