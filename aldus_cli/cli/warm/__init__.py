"""The warm start: on Linux, a process that has loaded Aldus forks for each command.

`client` runs in every `aldus` process and hands the command over. `server` is the loaded process, which holds code
only. `fork` takes on the client's circumstances and runs the command. `command` is `aldus warm`.
"""
