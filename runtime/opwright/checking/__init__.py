"""From a call's arguments to a `Signature`: a checked call, with its outputs' types."""
