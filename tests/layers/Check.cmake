# cmake -D ROOT=FOLDER -P Check.cmake
cmake_minimum_required(VERSION 4.4)

# A file may include headers from its own group and from those before it.
set(without_qt
    core/base core/io core/dsp core/methods core/document core/refine core/output core app/cli)
set(order ${without_qt} ui/session ui/style ui/controls ui/spectrogram ui/tree ui/review ui/sources
    ui/steps ui/dialogs ui/window app/window)

file(GLOB_RECURSE files RELATIVE ${ROOT}
    ${ROOT}/app/*.h ${ROOT}/app/*.cpp ${ROOT}/core/*.h ${ROOT}/core/*.cpp ${ROOT}/ui/*.h ${ROOT}/ui/*.cpp)
foreach(file IN LISTS files)
    cmake_path(GET file PARENT_PATH folder)
    string(REGEX MATCH "^[^/]*(/[^/]*)?" folder ${folder})
    list(FIND order ${folder} place)
    if(place EQUAL -1)
        message(SEND_ERROR "${folder} needs a place in ${CMAKE_CURRENT_LIST_FILE}")
        continue()
    endif()
    list(SUBLIST order 0 ${place} allowed)
    list(REMOVE_ITEM allowed app/cli)
    list(APPEND allowed ${folder})

    file(STRINGS ${ROOT}/${file} includes REGEX "^ *# *include")
    foreach(line IN LISTS includes)
        if(line MATCHES "[<\"/](Q[A-Za-z]|qt[56]/)" AND folder IN_LIST without_qt)
            message(SEND_ERROR "${file} may not use Qt: ${line}")
        elseif(line MATCHES "[<\"]((app|core|ui|tests|\\.\\.)(/[^/]*)?)/.*[>\"]")
            if(NOT CMAKE_MATCH_1 IN_LIST allowed)
                message(SEND_ERROR "${file} may not use ${CMAKE_MATCH_1}: ${line}")
            endif()
        endif()
    endforeach()
endforeach()
