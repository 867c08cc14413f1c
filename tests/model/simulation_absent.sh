#!/usr/bin/env bash
# A build without SimGrid says what to install.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"

expect_refusal libsimgrid-dev ptcube bench --simulate barrier
