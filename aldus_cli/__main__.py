from aldus_cli.commands.entry import main

main()
