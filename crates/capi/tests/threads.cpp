// The header in C++, and first calls from several threads at once.

#include <utf8scan.h>

#include <future>
#include <string>
#include <vector>

static_assert(sizeof(utf8scan_error) == 16, "the layout is part of the interface");
static_assert(sizeof(utf8scan_validator) == 128, "the layout is part of the interface");

static bool finds_its_error(const utf8scan_profile *profile, size_t rounds) {
    const std::string word = "caf\xC3\xA9 ";
    utf8scan_validator validator;
    utf8scan_validator_init_profile(&validator, profile);
    for (size_t round = 0; round < rounds; round++) {
        for (char byte : word) {
            if (!utf8scan_validator_push(&validator, &byte, 1, nullptr)) return false;
        }
    }
    utf8scan_error error{};
    return utf8scan_is_valid(word.data(), word.size()) &&
           !utf8scan_validator_push(&validator, "\x01", 1, &error) &&
           error.offset == rounds * word.size() && error.kind == UTF8SCAN_REFUSED &&
           utf8scan_kind_name(error.kind) == std::string("refused");
}

int main() {
    utf8scan_profile profile;
    if (!utf8scan_profile_parse(&profile, "xml")) return 1;
    std::vector<std::future<bool>> threads;
    for (size_t rounds : {1000, 2000, 3000, 4000}) {
        threads.push_back(std::async(std::launch::async, finds_its_error, &profile, rounds));
    }
    for (auto &thread : threads) {
        if (!thread.get()) return 1;
    }
}
