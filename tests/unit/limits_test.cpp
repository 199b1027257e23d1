#include "core/limits.h"
#include "core/source_text.h"
#include "driver/request.h"
#include "driver/threads.h"

#include <gtest/gtest.h>

namespace unpoint {
namespace {

TEST(Limits, TheManualStatesEach) {
  const std::string manual = readSourceText(UNPOINT_LIMITS_MANUAL);
  const Limit all[] = {
#define LIMIT(identifier, ...) limit::identifier,
#include "core/limits.def"
  };
  for (const Limit &limit : all) {
    std::string row = concat("| ", limit.name, " | ", limit.amount(), " |");
    row[2] = static_cast<char>(std::toupper(row[2]));
    EXPECT_NE(manual.find(row), std::string::npos) << row;
  }
}

TEST(SourceText, EveryEndingCountsOnce) {
  const std::vector<std::string_view> expected = {"a", "b", "", "c", "d"};
  EXPECT_EQ(linesOf("\xEF\xBB\xBF"
                    "a\r\nb\n\rc\rd"),
            expected);
}

Result resultOfThrowing(auto exception) {
  return driver::serve({}, [&](driver::Request &request) {
    request.result.code = "half of a shader";
    std::rethrow_exception(std::make_exception_ptr(exception));
  });
}

TEST(Failures, WhatIsThrownBecomesAnInternalError) {
  for (const auto &[result, cause] : {std::pair(resultOfThrowing(InternalError("a slip")), "a slip"),
                                      std::pair(resultOfThrowing(std::runtime_error("a surprise")), "a surprise"),
                                      std::pair(resultOfThrowing(std::bad_alloc()), "out of memory")}) {
    EXPECT_EQ(result.status, Status::InternalError);
    EXPECT_EQ(result.code, "");
    ASSERT_EQ(result.diagnostics.size(), 2U);
    EXPECT_EQ(result.diagnostics[0].message, concat("internal compiler error: ", cause));
    EXPECT_EQ(result.diagnostics[1].message, driver::howToReport);
  }
}

TEST(Failures, ALimitIsARefusal) {
  const Result result = resultOfThrowing(PastLimit(limit::regions, "'k'", {"k.c", 3}));
  EXPECT_EQ(result.status, Status::Refused);
  ASSERT_EQ(result.diagnostics.size(), 1U);
  EXPECT_TRUE(render(result.diagnostics[0]).starts_with("k.c:3: error: 'k' exceeds the limit on regions"));
}

/// Uses `kibibytes` of stack, and returns that number.
[[gnu::noinline]] size_t descend(size_t kibibytes) {
  volatile char frame[1024] = {1};
  return kibibytes ? descend(kibibytes - 1) + frame[0] : 0;
}

constexpr size_t moreThanAThreadHas = 20'000;

TEST(Threads, ARequestHasALargeStack) {
  size_t reached = 0;
  driver::serve({}, [&](driver::Request &) { reached = descend(moreThanAThreadHas); });
  EXPECT_EQ(reached, moreThanAThreadHas);
}

TEST(Threads, TasksHaveLargeStacksAndPassOnWhatTheyThrow) {
  driver::Threads threads(2);
  size_t reached = 0;
  std::future<void> failing = threads.start([] { internalError("a slip"); });
  threads.start([&] { reached = descend(moreThanAThreadHas); }).get();
  EXPECT_EQ(reached, moreThanAThreadHas);
  EXPECT_THROW(failing.get(), InternalError);
}

} // namespace
} // namespace unpoint
