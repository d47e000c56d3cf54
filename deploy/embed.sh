#!/bin/sh
# Prints the C table of common/os/embedded.h for the files given, each as FILE or NAME=FILE.
set -eu

echo '#include "common/os/embedded.h"'
index=0
for file in "$@"; do
    echo "static const uint8_t file_${index}[] = {"
    od -An -v -tu1 "${file#*=}" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    index=$((index + 1))
done

echo 'const EmbeddedFile embedded_files[] = {'
index=0
for file in "$@"; do
    echo "{\"${file%%=*}\", {file_$index, sizeof file_$index - 1}},"
    index=$((index + 1))
done
echo '{0}};'
