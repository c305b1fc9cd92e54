# Notes which shared files the program is built from: all of them in LIST, and their one hash in the source OUTPUT.
cmake_minimum_required(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/shared_files.cmake")

list_shared_files(shared "${SOURCE}" "${COFRAME_HEADERS}")
file(WRITE "${LIST}" "${shared}")
string(SHA1 fingerprint "${shared}")
file(WRITE "${OUTPUT}" "namespace rpg { const char* fingerprint_of_program() { return \"${fingerprint}\"; } }\n")
