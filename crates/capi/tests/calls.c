/* Every call, through the installed header and library. It needs AddressSanitizer. */

#include <utf8scan.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))
#define TEXT(literal) literal, sizeof(literal) - 1
#define COUNT(array) (sizeof(array) / sizeof *(array))

int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                              void (*)(const volatile void *));

static volatile size_t allocations;

static void on_malloc(const volatile void *block, size_t size) {
    (void)block, (void)size, allocations++;
}

static void on_free(const volatile void *block) { (void)block; }

static bool is(utf8scan_error error, uint64_t offset, uint32_t length, utf8scan_kind kind) {
    return error.offset == offset && error.length == length && error.kind == kind;
}

static const struct {
    const char *bytes;
    uint32_t length;
    utf8scan_kind kind;
    const char *name;
} FAULTS[] = {
    {"\x80", 1, UTF8SCAN_UNEXPECTED_CONTINUATION, "unexpected-continuation"},
    {"\xE6\xB0!", 2, UTF8SCAN_MISSING_CONTINUATION, "missing-continuation"},
    {"\xF0\x9F\x98", 3, UTF8SCAN_TRUNCATED, "truncated"},
    {"\xC0\x80", 1, UTF8SCAN_OVERLONG, "overlong"},
    {"\xED\xA0\x80", 1, UTF8SCAN_SURROGATE, "surrogate"},
    {"\xF4\x90\x80\x80", 1, UTF8SCAN_TOO_LARGE, "too-large"},
    {"\xFF", 1, UTF8SCAN_INVALID_BYTE, "invalid-byte"},
};

static bool streams(utf8scan_validator validator, const char *text, size_t cut, size_t len,
                    utf8scan_error *error) {
    return utf8scan_validator_push(&validator, text, cut, error) &&
           utf8scan_validator_push(&validator, text + cut, len - cut, error) &&
           utf8scan_validator_finish(&validator, error);
}

static void each_fault_after(size_t characters) {
    static char text[3 * 20000 + 4];
    size_t valid = 3 * characters;
    utf8scan_validator start;
    utf8scan_validator_init(&start);
    for (size_t at = 0; at < valid; at += 3) memcpy(text + at, "\xE6\xB0\xB4", 3);

    for (size_t i = 0; i < COUNT(FAULTS); i++) {
        size_t len = valid + strlen(FAULTS[i].bytes);
        utf8scan_error error = {7, 7, UTF8SCAN_REFUSED};
        memcpy(text + valid, FAULTS[i].bytes, len - valid);
        CHECK(utf8scan_is_valid(text, valid) && utf8scan_validate(text, valid, &error));
        CHECK(streams(start, text, valid / 2, valid, &error) && is(error, 7, 7, UTF8SCAN_REFUSED));

        CHECK(!utf8scan_is_valid(text, len) && !utf8scan_validate(text, len, NULL));
        CHECK(!utf8scan_validate(text, len, &error));
        CHECK(is(error, valid, FAULTS[i].length, FAULTS[i].kind));
        CHECK(strcmp(utf8scan_kind_name(error.kind), FAULTS[i].name) == 0);
        for (size_t cut = valid > 4 ? valid - 4 : 0; cut <= len; cut++) {
            error.length = 0;
            CHECK(!streams(start, text, cut, len, NULL) && !streams(start, text, cut, len, &error));
            CHECK(is(error, valid, FAULTS[i].length, FAULTS[i].kind));
        }
    }
}

static void null_is_empty(void) {
    utf8scan_profile profile;
    utf8scan_validator validator;
    const int32_t offsets[] = {0, 0};
    CHECK(utf8scan_is_valid(NULL, 0) && utf8scan_validate(NULL, 0, NULL));
    CHECK(utf8scan_profile_parse(&profile, "xml"));
    CHECK(utf8scan_profile_validate(&profile, NULL, 0, NULL));
    utf8scan_validator_init(&validator);
    CHECK(utf8scan_validator_push(&validator, NULL, 0, NULL));
    CHECK(utf8scan_validate_column(NULL, 0, NULL, 0, NULL));
    CHECK(utf8scan_validate_column(NULL, 0, offsets, 1, NULL));
    CHECK(utf8scan_validate_large_column(NULL, 0, NULL, 0, NULL));
}

static void an_error_stays_until_init(void) {
    utf8scan_error error;
    utf8scan_validator validator;
    utf8scan_validator_init(&validator);
    CHECK(utf8scan_validator_push(&validator, TEXT("first"), NULL));
    CHECK(utf8scan_validator_finish(&validator, NULL));
    CHECK(!utf8scan_validator_push(&validator, TEXT("a\xFF"), NULL));
    CHECK(!utf8scan_validator_push(&validator, TEXT("ok"), NULL));
    CHECK(!utf8scan_validator_finish(&validator, &error) && is(error, 1, 1, UTF8SCAN_INVALID_BYTE));
    utf8scan_validator_init(&validator);
    CHECK(utf8scan_validator_push(&validator, TEXT("ok"), NULL));
}

static void profiles(void) {
    utf8scan_error error;
    utf8scan_profile profile;
    utf8scan_validator start;
    CHECK(utf8scan_profile_parse(&profile, "Postgres, mysql-utf8mb3"));
    CHECK(!utf8scan_profile_parse(&profile, "oracle") && !utf8scan_profile_parse(&profile, "\xFF"));
    CHECK(!utf8scan_profile_parse(&profile, "xml,structural"));
    CHECK(utf8scan_is_valid(TEXT("k\0v")));
    CHECK(!utf8scan_profile_validate(&profile, TEXT("k\0v"), &error));
    CHECK(is(error, 1, 1, UTF8SCAN_REFUSED) && !strcmp(utf8scan_kind_name(error.kind), "refused"));
    utf8scan_validator_init_profile(&start, &profile);
    CHECK(streams(start, "caf\xC3\xA9", 4, 5, NULL));
    CHECK(!streams(start, "caf\xC3", 4, 4, &error) && is(error, 3, 1, UTF8SCAN_TRUNCATED));
    CHECK(!streams(start, "ok\xF0\x9F\x98\x80", 4, 6, &error) && is(error, 2, 4, UTF8SCAN_REFUSED));
    CHECK(utf8scan_profile_parse(&profile, "structural"));
    CHECK(utf8scan_profile_validate(&profile, TEXT("\xC0\x80"), NULL));
}

static void columns(void) {
    static const struct {
        int32_t offsets[3];
        uint64_t row;
        utf8scan_error error;
        const char *name;
    } bad[] = {
        {{0, 1, 3}, 1, {1, 1, UTF8SCAN_TRUNCATED}, "truncated"},
        {{0, 1, 5}, 1, {0, 0, UTF8SCAN_OFFSET_OUT_OF_RANGE}, "offset-out-of-range"},
        {{-1, 1, 4}, 0, {0, 0, UTF8SCAN_OFFSET_OUT_OF_RANGE}, "offset-out-of-range"},
        {{0, 2, 1}, 1, {0, 0, UTF8SCAN_FALLING_OFFSET}, "falling-offset"},
    };
    CHECK(utf8scan_validate_column(TEXT("\xFF" "a\xC3\xA9"), (int32_t[]){1, 2, 4}, 2, NULL));
    CHECK(utf8scan_validate_large_column(TEXT("ab\xC3\xA9"), (int64_t[]){0, 2, 4}, 2, NULL));
    for (size_t i = 0; i < COUNT(bad); i++) {
        const int64_t large[] = {bad[i].offsets[0], bad[i].offsets[1], bad[i].offsets[2]};
        utf8scan_column_error found[2];
        CHECK(!utf8scan_validate_column(TEXT("ab\xC3\xA9"), bad[i].offsets, 2, &found[0]));
        CHECK(!utf8scan_validate_large_column(TEXT("ab\xC3\xA9"), large, 2, &found[1]));
        for (size_t j = 0; j < COUNT(found); j++) {
            utf8scan_error error = found[j].error;
            CHECK(found[j].row == bad[i].row);
            CHECK(is(bad[i].error, error.offset, error.length, error.kind));
            CHECK(strcmp(utf8scan_kind_name(error.kind), bad[i].name) == 0);
        }
    }
}

int main(void) {
    CHECK(__sanitizer_install_malloc_and_free_hooks(on_malloc, on_free));
    for (size_t characters = 0; characters < 100; characters++) each_fault_after(characters);
    each_fault_after(20000);
    null_is_empty();
    an_error_stays_until_init();
    profiles();
    columns();
    CHECK(!strcmp(utf8scan_kind_name(0), "unknown") && !strcmp(utf8scan_kind_name(99), "unknown"));
    CHECK(allocations == 0);

    void *volatile counted = malloc(1);
    free(counted);
    CHECK(allocations == 1);
    return 0;
}
