# Fills in a manual page. The options come from the program's --help, so that they are written once.
cmake_minimum_required(VERSION 4.4)

# CLI11 starts each description in column 30, or on a new line if the option reaches that far.
string(REPEAT " " 30 indent)
string(REPEAT "[^\n]" 28 option)

file(STRINGS ${TEMPLATE} commands REGEX "^@[a-z]+_options@$")
list(TRANSFORM commands REPLACE "@|_options" "")
foreach(command IN LISTS commands)
    execute_process(COMMAND ${CLI} ${command} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "\n  -h,--help[^\n]*(\n.*[^\n])" options "${help}")
    string(REGEX REPLACE "\n  ([^\n]*)\n${indent}" "\n.TP\n.B \\1\n" options "${CMAKE_MATCH_1}")
    string(REGEX REPLACE "\n  (${option})" "\n.TP\n.B \\1\n" options "${options}")
    string(REGEX REPLACE " (\\.\\.\\.|(Excludes|Needs):[^\n]*)" "" options "${options}")
    string(REPLACE " REQUIRED" " (required)" options "${options}")
    string(REGEX REPLACE " +\n" "\n" options "${options}")
    string(REPLACE ",--" ", --" options "${options}")
    string(REPLACE "-" "\\-" options "${options}")
    string(STRIP "${options}" ${command}_options)
endforeach()
configure_file(${TEMPLATE} ${PAGE} @ONLY)
file(TOUCH ${PAGE})
