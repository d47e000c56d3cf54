#!/bin/sh
# Prints the browser's path. The headless shell is the same engine without the windows and toolbars
# that the whole browser builds for each visitor, even when it is headless.
command -v chromium-headless-shell || command -v chromium || {
    echo "These tests need chromium on PATH." >&2
    exit 1
}
