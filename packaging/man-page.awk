# Turns argp's --help, printed without wrapping, into a man page. See write-man-pages.

function escape(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    gsub(/`/, "\\(ga", text)
    return "\\&" text
}

function section(title) {
    end_example()
    print ".SH " toupper(title)
    current = title
}

function end_example() {
    if (in_example) {
        print ".EE"
    }
    in_example = 0
}

function example(line) {
    if (!in_example) {
        print ".EX"
    }
    in_example = 1
    print escape(line)
}

# "-o, --output=FILE   Write here", or a row of a list such as "embed   Build embeddings"
function item(line,    term) {
    sub(/^ +/, "", line)
    match(line, line ~ /^-/ ? "^(-[^-], )?[^ ]+" : "^[^ ]+( [^ ]+)*")
    term = substr(line, 1, RLENGTH)
    line = substr(line, RLENGTH + 1)
    sub(/^ +/, "", line)
    end_example()
    print ".TP\n\\fB" escape(term) "\\fR"
    if (line != "") {
        print escape(line)
    }
}

NR == 1 {
    print ".TH " toupper(name) " 1 \"\" \"" version "\" \"User Commands\"\n.nh\n.ad l"
    section("Name")
    print name " \\- " escape(tolower(substr(summary, 1, 1)) substr(summary, 2))
    section("Synopsis")
    print escape(substr($0, length("Usage: ") + 1))
    section("Description")
    next
}

/^$/ { end_example(); after_gap = 1; next }

# The title of a group of options, or an option
/^ [^ ]/ || /^(  -|      --)/ {
    if (current == "Description") {
        section("Options")
    }
    if (/^ [^ ]/) {
        print ".SS " escape(substr($0, 2, length($0) - 1 - /:$/))
    } else {
        if (after_gap && /--help/ && grouped) {
            print ".SS Help"
        }
        item($0)
    }
    grouped = grouped || /^ [^ ]/
    after_gap = 0
    next
}

/^[^ ][^.]*:$/ && NF <= 3 { section(substr($0, 1, length($0) - 1)); after_gap = 0; next }
/^  [^ ].*[^ ]  +[^ ]/ && current !~ /^Example/ { item($0); after_gap = 0; next }
/^      / && current == "Options" { sub(/^ +/, ""); print escape($0); next }
/^ / { example(substr($0, 3)); next }

{
    end_example()
    if (current == "Options") {
        section("Notes")
    } else if (after_gap) {
        print ".PP"
    }
    after_gap = 0
    print escape($0)
}

END {
    section("Exit status")
    item("0  Done.")
    item("1  A check or the run failed.")
    item("2  Bad usage or input.")
    section("See also")
    count = split(others, pages, " ")
    for (i = 1; i <= count; i++) {
        print ".BR " escape(pages[i]) " (1)" (i < count ? "," : "")
    }
    print ".PP\nThe manual is installed in share/doc/ptcube/docs."
}
