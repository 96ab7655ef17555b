from brain.cli.main import run

run()
