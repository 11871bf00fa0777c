# Reads a recorded description and a new one. Prints the new one without the members that have been
# added beyond the recorded end of a struct that may grow: one that starts with its size, or that
# only the library makes.
BEGIN {
    may_grow = "^pcell_(.*_options|.*_report|.*usage|codelet|compiled|cost_batch|device|" \
        "intrinsics|neighbor_lists|registration|segment|traffic)$"
}

function attribute(name) {
    if (!match($0, " " name "='[^']*"))
        return ""
    return substr($0, RSTART + length(name) + 3, RLENGTH - length(name) - 3)
}

NR == FNR {
    if (/<class-decl/ && attribute("name") ~ may_grow && attribute("size-in-bits"))
        recorded_bits[attribute("name")] = attribute("size-in-bits") + 0
    next
}

/<class-decl/ {
    end = recorded_bits[attribute("name")]
    if (end && attribute("size-in-bits") + 0 > end)
        sub(/size-in-bits='[0-9]+'/, "size-in-bits='" end "'")
}

/<union-decl/ { end = 0 }
/<data-member/ { is_added = end && attribute("layout-offset-in-bits") + 0 >= end }
!is_added { print }
/<\/data-member>/ { is_added = 0 }
