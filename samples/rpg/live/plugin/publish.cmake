# Puts the linked LIBRARY at PUBLISHED in one move, with a seal at its end that holds FINGERPRINT.
# load_plugin reads the seal before it lets the system see the file.
file(COPY_FILE "${LIBRARY}" "${PUBLISHED}.tmp")
file(APPEND "${PUBLISHED}.tmp" "\nplug-in for ${FINGERPRINT}\n")
file(RENAME "${PUBLISHED}.tmp" "${PUBLISHED}")
