"""`opwright schema`."""

import click
from opwright_gen.definitions.language import OPS_FILE, OPSET_FILE, json_schema


@click.command("schema")
@click.argument("kind", type=click.Choice(["ops", "opset"]), default="ops")
def command(kind: str) -> None:
    """Print the JSON Schema of a file of ops, or of opset.yaml, for an editor."""
    click.echo(json_schema(OPS_FILE if kind == "ops" else OPSET_FILE), nl=False)
