# Adds what Debian's policy asks for to the files that CPack has staged.
set(share ${CPACK_TEMPORARY_DIRECTORY}/ALL_COMPONENTS_IN_ONE/usr/share)
set(manual ${share}/doc/stemma)

execute_process(COMMAND date --utc --rfc-email --date ${CPACK_STEMMA_RELEASE_DATE}
    OUTPUT_VARIABLE date OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
configure_file(${CMAKE_CURRENT_LIST_DIR}/changelog.in ${manual}/changelog @ONLY NO_SOURCE_PERMISSIONS)
configure_file(${CMAKE_CURRENT_LIST_DIR}/copyright ${manual} COPYONLY NO_SOURCE_PERMISSIONS)

# Their headers are compiled into the programs, so their notices have to go along.
foreach(library libcli11 libeigen3 libhwy libspectra nlohmann-json3)
    configure_file(/usr/share/doc/${library}-dev/copyright ${manual}/notices/${library}.txt
        COPYONLY NO_SOURCE_PERMISSIONS)
endforeach()

file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9 --no-name ${manual}/changelog ${pages} COMMAND_ERROR_IS_FATAL ANY)
