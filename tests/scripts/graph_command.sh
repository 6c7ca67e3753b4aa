#!/bin/bash
# The command that the random graphs pipe through: graph_command.sh NODE CONDUCT FIRST_COLUMN.
# It prints its input before any failure, so that output which should count nowhere is there.
text=$(cut -d, -f"$3-")
printf '%s\n' "$text"
case $2 in
    Slow) sleep 0.02 ;;
    FailsOnce) ! mkdir "trouble$1" 2>/dev/null ;;
    DiesOnce) ! mkdir "trouble$1" 2>/dev/null || kill -KILL $$ ;;
    RefusesPoison) [[ $text != *poison* ]] ;;
esac
