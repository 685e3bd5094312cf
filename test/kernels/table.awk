# Turns the records of tools/kernelfile/contracts.awk into the C table that kernel.h describes.
# A function that the table could not cover is an error.

function refuse(message) {
    print file ": " message | "cat >&2"
    failed = 1
}

function bit(parameter) {
    return parameter > 1 ? 2 * bit(parameter - 1) : 1
}

# The parameters that a text names, as a mask.
function mentioned(text,    i, mask) {
    for (i = 1; i <= count; i++)
        if ((" " text " ") ~ ("[^A-Za-z0-9_]" names[i] "[^A-Za-z0-9_]"))
            mask += bit(i)
    return mask + 0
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
            types[i] ~ /^u?int[0-9]+_t$/, mentioned(may_equal[i]), maker[i] == "" ? "NULL" : "\"" maker[i] "\""
    print "    },\n    {"
    for (i = 1; i <= conditions; i++)
        printf "        {\"%s\", %d, holds%d_%s},\n", condition[i], mentioned(condition[i]), i, name
    print "        {NULL, 0, NULL},\n    },\n};"
    described[name] = 1
    table = table "    &about_" name ",\n"
    name = ""
}

function end_file() {
    end_function()
    if (file != "" && !exports)
        refuse("no function is exported")
}

BEGIN {
    FS = "\t"
    print "#include \"test/kernels/kernel.h\""
    print "#define POINTER(type, name, i) type *name = (type *)(uintptr_t)given_[i]; (void)name;"
    print "#define VALUE(type, name, i) type name = (type)given_[i]; (void)name;"
}

$1 == "file" {
    end_file()
    file = $2
    exports = 0
}

$1 == "function" {
    end_function()
    name = $2; result = $3; features = $4; stack = $5; prototype = $6
    count = conditions = 0
}

$1 == "parameter" {
    names[++count] = $2; types[count] = $3; pointer[count] = $4
    access[count] = $4 ? toupper($5) : "INTEGER"
    extent[count] = $6 == "" ? 0 : $6
    secret[count] = $7; may_equal[count] = $8; maker[count] = $9
}

$1 == "requires" {
    condition[++conditions] = $2
}

$1 == "export" {
    end_function()
    exports++
    if (!($2 in described))
        refuse($2 " is exported but has no prototype and contract, so it cannot be checked")
}

END {
    end_file()
    printf "\nconst struct kernel *const kernels[] = {\n%s    NULL,\n};\n", table
    exit failed
}
