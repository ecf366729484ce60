from tests.state.runner import run

__all__ = ["run"]
