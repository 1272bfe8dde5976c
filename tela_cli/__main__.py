from tela_cli.main import run

run()
