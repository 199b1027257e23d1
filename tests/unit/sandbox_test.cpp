#include "front/bitcode/sandbox.h"

#include <gtest/gtest.h>

#include <csignal>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using unpoint::front::Sandbox;

namespace {

bool isPoisoned = false;

std::string obey(const std::string &order) {
  if (order == "crash" || isPoisoned) std::raise(SIGSEGV);
  if (order == "poison") isPoisoned = true;
  if (order == "give up") llvm::report_fatal_error("on purpose");
  if (order == "throw") throw std::logic_error("on purpose");
  if (order == "hoard") return std::string(size_t{1} << 30, 'x').substr(getpid() % 2, 1);
  for (volatile bool spins = order == "spin"; spins;) {
  }
  return order == "who" ? std::to_string(getpid()) : order;
}

std::string outcome(Sandbox &sandbox, const std::string &order) {
  llvm::Expected<std::string> reply = sandbox.call(order);
  return reply ? *reply : "it " + llvm::toString(reply.takeError());
}

} // namespace

TEST(Sandbox, SurvivesEveryFault) {
  Sandbox sandbox(obey);
  for (const char *order : {"crash", "give up", "throw", "hoard"})
    EXPECT_EQ(outcome(sandbox, order), "it crashed or ran out of memory") << order;
  EXPECT_EQ(outcome(sandbox, "spin"), "it took too long");
  EXPECT_EQ(outcome(sandbox, "well"), "well");
}

TEST(Sandbox, DoesNotBlameAnInputForTheHarmOfAnEarlierOne) {
  Sandbox sandbox(obey);
  EXPECT_EQ(outcome(sandbox, "poison"), "poison");
  EXPECT_EQ(outcome(sandbox, "well"), "well");
  EXPECT_FALSE(isPoisoned);
}

TEST(Sandbox, RunsNoneOfTheHostsHandlers) {
  const auto previous = std::signal(SIGSEGV, [](int) {});
  Sandbox sandbox(obey);
  EXPECT_EQ(outcome(sandbox, "crash"), "it crashed or ran out of memory");
  std::signal(SIGSEGV, previous);
}

TEST(Sandbox, KeepsItsProcessUntilItEnds) {
  std::string child;
  {
    Sandbox sandbox(obey);
    child = outcome(sandbox, "who");
    EXPECT_NE(child, std::to_string(getpid()));
    EXPECT_EQ(outcome(sandbox, "who"), child);
  }
  EXPECT_EQ(waitpid(std::stoi(child), nullptr, WNOHANG), -1);
}

TEST(Sandbox, ServesSeveralThreads) {
  Sandbox sandbox(obey);
  std::vector<std::jthread> threads;
  for (const char letter : {'a', 'b', 'c', 'd'})
    threads.emplace_back([&sandbox, letter] {
      const std::string large(1 << 20, letter);
      for (int round = 0; round < 3; ++round) {
        EXPECT_TRUE(outcome(sandbox, large) == large);
        EXPECT_EQ(outcome(sandbox, "crash"), "it crashed or ran out of memory");
      }
    });
}
