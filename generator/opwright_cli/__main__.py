from opwright_cli import main

main(prog_name="opwright")
