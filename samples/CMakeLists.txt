# coframe_add_sample(<name> [SOURCES <file>...] [LIBRARIES <target>...])
# Makes the target sample_<name>, whose program is <build>/samples/<name>/<name>.
function(coframe_add_sample name)
    coframe_add_program(sample_${name} ${ARGN})
    set_target_properties(sample_${name} PROPERTIES OUTPUT_NAME ${name})
endfunction()

coframe_add_folders()
