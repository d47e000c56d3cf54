# Reads lines of NAME MEMORY_KB DESCRIPTORS, in order of time, and fails unless each process is flat:
# its mean over the last quarter is at most 5% above that over the second, plus 512 KB or 2
# descriptors. The first quarter is for warming up.

{ at = count[$1]++; value[$1, "KB", at] = $2; value[$1, "descriptors", at] = $3 }

function mean(name, unit, quarter,    size, i, sum) {
    size = int(count[name] / 4)
    for (i = 0; i < size; i++)
        sum += value[name, unit, (quarter - 1) * size + i]
    return sum / size
}

function judge(name, unit, slack,    early, late, grew) {
    early = mean(name, unit, 2)
    late = mean(name, unit, 4)
    grew = late > early * 1.05 + slack
    printf "%-10s %8.0f -> %8.0f %-11s %s\n", name, early, late, unit, grew ? "GREW" : "flat"
    return grew
}

END {
    for (name in count)
        failures += judge(name, "KB", 512) + judge(name, "descriptors", 2)
    exit failures > 0 || NR == 0
}
