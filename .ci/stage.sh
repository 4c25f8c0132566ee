# shellcheck shell=bash
# stage NAME COMMAND...: runs the command, and prints how long it took.
stage() {
    local began=$SECONDS
    "${@:2}"
    echo "== $1: $((SECONDS - began)) s"
}
