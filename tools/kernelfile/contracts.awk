# The one reader of the contracts that open a .s file. In awk, as a board may have no Python.
#
# Prints a record a line, with tabs between the fields:
#
#     file       PATH
#     function   NAME  RESULT  FEATURES  STACK  PROTOTYPE
#     parameter  NAME  TYPE  POINTER  ACCESS  COUNT  SECRET  MAY_EQUAL  MADE_BY      for the function above, in order
#     requires   CONDITION                                                           likewise; split at each outer &&
#     export     NAME
#
# POINTER and SECRET are 0 or 1, and ACCESS is reads, writes or updates. What the header does not say is empty.

function trim(text) {
    gsub(/^ +| +$/, "", text)
    return text
}

function begin_function(text,    head, i, declaration, declarations) {
    prototype = text
    head = substr(text, 1, index(text, "(") - 1)
    name = head
    sub(/.*[ *]/, "", name)
    result = trim(substr(head, 1, length(head) - length(name)))
    text = trim(substr(text, length(head) + 2, length(text) - length(head) - 3))
    count = text == "void" ? 0 : split(text, declarations, ",")
    features = stack = ""
    conditions = 0
    split("", place)
    for (i = 1; i <= count; i++) {
        declaration = trim(declarations[i])
        pointer[i] = declaration ~ /[*[]/
        sub(/ *\[.*/, "", declaration)
        names[i] = types[i] = declaration
        sub(/.*[ *]/, "", names[i])
        sub(/[ *]*[A-Za-z0-9_]*$/, "", types[i])
        place[names[i]] = i
        access[i] = extent[i] = may_equal[i] = maker[i] = ""
        secret[i] = 0
    }
}

# Splits at each separator that stands outside all brackets.
function split_outside(text, items, separator,    n, at, start, depth, letter) {
    start = 1
    for (at = 1; at <= length(text); at++) {
        letter = substr(text, at, 1)
        depth += (letter == "(" || letter == "[") - (letter == ")" || letter == "]")
        if (depth == 0 && substr(text, at, length(separator)) == separator) {
            items[++n] = trim(substr(text, start, at - start))
            start = at + length(separator)
        }
    }
    items[++n] = trim(substr(text, start))
    return n
}

function add_clause(title, text,    items, n, i, at, bracket) {
    if (title == "CPU features") {
        features = text == "none" ? "" : text
    } else if (title == "Stack") {
        stack = text + 0
    } else if (title == "Reads" || title == "Writes" || title == "Updates") {
        n = split_outside(text, items, ",")
        for (i = 1; i <= n; i++) {
            bracket = index(items[i], "[")
            at = place[substr(items[i], 1, bracket - 1)]
            access[at] = tolower(title)
            extent[at] = substr(items[i], bracket + 1, length(items[i]) - bracket - 1)
        }
    } else if (title == "Opaque") {
        n = split(text, items, " ")
        maker[place[items[1]]] = items[n]
    } else if (title == "In place") {
        split(text, items, /[ ;]/)
        at = place[items[1]]
        may_equal[at] = trim(may_equal[at] " " items[4])
    } else if (title == "Requires") {
        n = split_outside(text, items, "||") > 1 || split_outside(text, items, "?") > 1
        n = split_outside(text, items, n ? "\n" : "&&")
        for (i = 1; i <= n; i++)
            condition[++conditions] = items[i]
    } else if (title == "Secret") {
        n = split(text, items, /[*, ]+/)
        for (i = 1; i <= n; i++)
            if (items[i] in place)
                secret[place[items[i]]] = 1
    }
}

function end_function(    i) {
    if (name == "")
        return
    print "function", name, result, features, stack, prototype
    for (i = 1; i <= count; i++)
        print "parameter", names[i], types[i], pointer[i], access[i], extent[i], secret[i], may_equal[i], maker[i]
    for (i = 1; i <= conditions; i++)
        print "requires", condition[i]
    name = ""
}

BEGIN {
    OFS = "\t"
    for (i = 1; i < ARGC; i++)
        unread[ARGV[i]] = 1
}

FNR == 1 {
    print "file", FILENAME
    delete unread[FILENAME]
    in_header = $0 ~ /\/\*\r?$/
}

in_header {
    sub(/[ \r]+$/, "")
    if ($0 ~ /^ \*\/?$/) {
        end_function()
        in_header = $0 != " */"
    } else if ($0 ~ /^ \* [A-Za-z].*\);$/) {
        begin_function(substr($0, 4))
    } else if (name != "" && substr($0, 8, 14) ~ /^[A-Za-z ]+: +$/) { # a title, in a column of 14 characters
        add_clause(substr($0, 8, index($0, ":") - 8), substr($0, 22))
    }
    next
}

/^[ \t]*\.(globl|global|weak)[ \t]/ {
    sub(/\r$/, "")
    print "export", $2
}

END {
    for (empty in unread)
        print "file", empty
}
