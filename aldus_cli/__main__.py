from aldus_cli.commands.main import main

main()
