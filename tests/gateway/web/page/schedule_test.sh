#!/bin/sh
PATH=$PATH:$(dirname "$0")/../../../../build/tools # where `make test` unpacks etcd
exec "$(dirname "$0")/browse.sh" schedule.mjs "$@"
