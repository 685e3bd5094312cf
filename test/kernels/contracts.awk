# Turns the headers of .s files into the C table that kernel.h describes. In awk, as a board may have no Python.
# A function that the table could not cover is an error.

function refuse(message) {
    print file ": " message | "cat >&2"
    failed = 1
}

function trim(text) {
    gsub(/^ +| +$/, "", text)
    return text
}

function bit(parameter) {
    return parameter > 1 ? 2 * bit(parameter - 1) : 1
}

# The parameters that a C expression names, as a mask.
function mentioned(expression,    i, mask) {
    for (i = 1; i <= count; i++)
        if ((" " expression " ") ~ ("[^A-Za-z0-9_]" names[i] "[^A-Za-z0-9_]"))
            mask += bit(i)
    return mask + 0
}

function begin_function(text,    head, i, declaration) {
    prototype = text
    head = substr(text, 1, index(text, "(") - 1)
    name = result = head
    sub(/.* /, "", name)
    sub(/ [^ ]*$/, "", result)
    text = substr(text, length(head) + 2, length(text) - length(head) - 3)
    count = text == "void" ? 0 : split(text, declarations, ",")
    features = stack = pairs = ""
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
        access[i] = pointer[i] ? "" : "INTEGER"
        extent[i] = secret[i] = may_equal[i] = 0
        maker[i] = "NULL"
    }
}

function add_clause(title, text,    items, n, i, at) {
    if (title == "CPU features") {
        features = text == "none" ? "" : text
    } else if (title == "Stack") {
        stack = text + 0
    } else if (title == "Reads" || title == "Writes" || title == "Updates") {
        n = split(text, items, /\],? ?/)
        for (i = 1; i < n; i++) {
            at = place[substr(items[i], 1, index(items[i], "[") - 1)]
            access[at] = toupper(title)
            extent[at] = substr(items[i], index(items[i], "[") + 1)
        }
    } else if (title == "Opaque") {
        n = split(text, items, " ")
        maker[place[items[1]]] = "\"" items[n] "\""
    } else if (title == "In place") {
        split(text, items, /[ ;]/)
        may_equal[place[items[1]]] += bit(place[items[4]])
    } else if (title == "Requires") {
        n = split(text, items, text ~ /[(|?]/ ? "\n" : "&&")
        for (i = 1; i <= n; i++)
            condition[++conditions] = trim(items[i])
    } else if (title == "Secret") {
        n = split(text, items, /[*, ]+/)
        for (i = 1; i <= n; i++)
            if (items[i] != "")
                secret[place[items[i]]] = 1
    }
}

function print_caller(caller, callee, listed) {
    printf "static uint64_t %s_%s(const uint64_t *given_) { UNPACK ", caller, name
    printf result == "void" ? "%s(%s); return 0; }\n" : "return (uint64_t)%s(%s); }\n", callee, listed
}

function end_function(    twin, i, listed, extents) {
    if (name == "")
        return
    twin = name
    sub(/_[a-z0-9]*$/, "_ref", twin)
    if (stack == "")
        refuse("the header gives no stack size for " name)
    printf "\n%s\n", prototype
    printf "typedef char %s_has_the_prototype_of_its_twin[", name
    printf "__builtin_types_compatible_p(__typeof__(%s), __typeof__(%s)) ? 1 : -1];\n", name, twin
    printf "#define UNPACK"
    for (i = 1; i <= count; i++) {
        if (access[i] == "")
            refuse("the contract of " name " does not say what it reads or writes at `" names[i] "`")
        printf " %s(%s, %s, %d)", pointer[i] ? "POINTER" : "VALUE", types[i], names[i], i - 1
        listed = listed (i > 1 ? ", " : "") names[i]
        extents = extents " " extent[i]
    }
    print ""
    print_caller("call", name, listed)
    print_caller("twin", twin, listed)
    printf "static void measure_%s(const uint64_t *given_, uint64_t *bytes_) { UNPACK", name
    for (i = 1; i <= count; i++)
        printf " bytes_[%d] = (uint64_t)(%s) * sizeof(%s);", i - 1, extent[i], types[i]
    print " }"
    for (i = 1; i <= conditions; i++)
        printf "static int holds%d_%s(const uint64_t *given_) { UNPACK return %s; }\n", i, name, condition[i]
    print "#undef UNPACK"

    printf "static const struct kernel about_%s = {\n", name
    printf "    \"%s\", \"%s\", \"%s\", %d, %s, %d, %d,\n", name, file, features, stack,
        result == "void" ? 0 : "sizeof(" result ")", count, mentioned(extents)
    printf "    (void (*)(void))%s, call_%s, twin_%s, measure_%s,\n    {\n", name, name, name, name
    for (i = 1; i <= count; i++)
        printf "        {\"%s\", %s, sizeof(%s), %d, %d, %d, %s},\n", names[i], access[i], types[i], secret[i],
            types[i] ~ /^u?int[0-9]+_t$/, may_equal[i], maker[i]
    print "    },\n    {"
    for (i = 1; i <= conditions; i++)
        printf "        {\"%s\", %d, holds%d_%s},\n", condition[i], mentioned(condition[i]), i, name
    print "        {NULL, 0, NULL},\n    },\n};"
    described[name] = 1
    table = table "    &about_" name ",\n"
    name = ""
}

BEGIN {
    print "#include \"test/kernels/kernel.h\""
    print "#define POINTER(type, name, i) type *name = (type *)(uintptr_t)given_[i]; (void)name;"
    print "#define VALUE(type, name, i) type name = (type)given_[i]; (void)name;"
}

FNR == 1 {
    file = FILENAME
    in_header = $0 == "/*"
    exports[file] = 0
}

in_header && /^ \*\/?$/ {
    end_function()
    in_header = $0 != " */"
}

in_header && /^ \* [A-Za-z].*\);$/ {
    begin_function(substr($0, 4))
}

# A clause has its title in a column of 14 characters.
in_header && name != "" && substr($0, 8, 14) ~ /^[A-Za-z ]+: +$/ {
    add_clause(substr($0, 8, index($0, ":") - 8), substr($0, 22))
}

$1 == ".globl" || $1 == ".global" || $1 == ".weak" {
    exports[file]++
    if (!($2 in described))
        refuse($2 " is exported but has no prototype and contract, so it cannot be checked")
}

END {
    for (i = 1; i < ARGC; i++)
        if (!exports[file = ARGV[i]])
            refuse("no function is exported")
    printf "\nconst struct kernel *const kernels[] = {\n%s    NULL,\n};\n", table
    exit failed
}
