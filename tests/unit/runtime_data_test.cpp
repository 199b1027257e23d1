#include "formats/array.h"
#include "formats/numbers.h"

#include <gtest/gtest.h>

#include <random>

using namespace unpoint;
using namespace unpoint::formats;
using namespace std::string_literals;
using enum Field::Kind;
using Shape = std::vector<uint64_t>;

namespace {

std::string npy(const std::string &header, const std::string &data, char version = 1) {
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(header.size());
  return "\x93NUMPY"s + version + '\0' + length + header + data;
}

std::string header(const std::string &type, const std::string &shape, const std::string &fortran = "False") {
  return "{'descr': " + type + ", 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
}

std::string reread(std::string_view text, Field field) {
  Bytes bytes(field.size);
  return parseNumber(text, field, bytes) ? formatNumber(field, bytes) : "refused";
}

} // namespace

TEST(Npy, ReadsEveryVersion) {
  for (const char version : {1, 2, 3}) {
    const Array array = decodeNpy(npy(header("'<i2'", "(2,)"), "\1\2\3\4", version));
    EXPECT_EQ(array.bytes, (Bytes{1, 2, 3, 4}));
    EXPECT_EQ(typeName(array.type.number), "int16");
    EXPECT_EQ(array.type.shape, Shape{2});
  }
}

TEST(Npy, SwapsBigEndianNumbers) {
  EXPECT_EQ(decodeNpy(npy(header("'>u2'", "(2,)"), "\1\2\3\4")).bytes, (Bytes{2, 1, 4, 3}));
}

TEST(Npy, TransposesFortranOrder) {
  EXPECT_EQ(decodeNpy(npy(header("'|u1'", "(2, 3)", "True"), "\1\4\2\5\3\6")).bytes, (Bytes{1, 2, 3, 4, 5, 6}));
}

TEST(Npy, ReadsScalarsAndEmptyArrays) {
  EXPECT_EQ(decodeNpy(npy(header("'|u1'", "()"), "\7")).bytes, Bytes{7});
  EXPECT_EQ(decodeNpy(npy(header("'<f4'", "(3, 0)", "True"), "")).bytes, Bytes{});
}

TEST(Npy, KeepsTheDescriptionOfRecords) {
  const std::string type = "[('position', '<f4', (2,)), ('tag', [('a', '|u1'), ('', '|V3')])]";
  const Array array = decodeNpy(npy(header(type, "(2,)"), std::string(24, 'x')));
  EXPECT_EQ(decodeNpy(encodeNpy(array.type, array.bytes)).type.record, type);
}

TEST(Npy, RefusesDamagedFiles) {
  for (const std::string &file : {
           ""s,
           "PK\3\4 an archive"s,
           npy(header("'<f4'", "(2,)"), "1234"),
           npy(header("'<f4'", "(1,)"), "12345"),
           npy(header("'<f4'", "(4294967296, 4294967296)"), ""),
           npy(header("'<f4'", "(-1,)"), "1234"),
           npy(header("'|O'", "(1,)"), "12345678"),
           npy(header("'<f4'", "(1,)"), "1234", 4),
           npy("{'descr': '<f4'}", "1234"),
       })
    EXPECT_THROW(decodeNpy(file), RunError) << file;
}

TEST(Npy, EveryTruncationIsRefusedAndNoCorruptionCrashes) {
  const std::string file = npy(header("'>f4'", "(2, 3)", "True"), std::string(24, 'x'));
  for (size_t size = 0; size < file.size(); ++size) EXPECT_THROW(decodeNpy(file.substr(0, size)), RunError);
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string corrupt = file;
    corrupt[random() % file.size()] = static_cast<char>(random());
    try {
      EXPECT_EQ(decodeNpy(corrupt).bytes.size(), 24U);
    } catch (const RunError &error) {
      EXPECT_STRNE(error.what(), "");
    }
  }
}

TEST(Npy, RefusesMoreAxesThanNumPyHas) {
  std::string shape = "(";
  for (int axis = 0; axis < 64; ++axis) shape += "1,";
  EXPECT_EQ(decodeNpy(npy(header("'|u1'", shape + ")"), "x")).type.shape.size(), 64U);
  EXPECT_THROW(decodeNpy(npy(header("'|u1'", shape + "1)"), "x")), RunError);
}

TEST(Npy, WritesAnAlignedHeader) {
  const std::string file = encodeNpy({{Float, 4}, {1, 2}}, Bytes(8, 1));
  EXPECT_EQ(file.size(), 128U + 8);
  EXPECT_EQ(decodeNpy(file).type.shape, (Shape{1, 2}));
}

TEST(Numbers, IntegersMustFit) {
  EXPECT_EQ(reread("-128", {Signed, 1}), "-128");
  EXPECT_EQ(reread("0xff", {Signed, 1}), "-1");
  EXPECT_EQ(reread("010", {Unsigned, 4}), "10");
  EXPECT_EQ(reread("18446744073709551615", {Unsigned, 8}), "18446744073709551615");
  for (const char *text : {"128", "-129", "0x100", "1.5", "", "-", "--1", "1x"})
    EXPECT_EQ(reread(text, {Signed, 1}), "refused") << text;
  EXPECT_EQ(reread("-1", {Unsigned, 4}), "refused");
}

TEST(Numbers, FloatsRoundOnce) {
  EXPECT_EQ(reread("0.1", {Float, 4}), "0.1");
  EXPECT_EQ(reread("2049", {Float, 2}), "2048");
  EXPECT_EQ(reread("-inf", {Float, 8}), "-inf");
  EXPECT_EQ(reread("0x1p-1", {Float, 4}), "0.5");
  for (const char *text : {"1e39", "one", "", "1..2"}) EXPECT_EQ(reread(text, {Float, 4}), "refused") << text;
}

TEST(Arrays, ShapeComesFromThreadsOrElements) {
  const Data float3{.type = {.size = 16}, .fields = {{Float, 4, 0}, {Float, 4, 4}, {Float, 4, 8}}};
  EXPECT_EQ(inferType(float3, 96, {6, 1, 1}).shape, (Shape{6, 4}));
  EXPECT_EQ(inferType(float3, 96, {3, 2, 1}).shape, (Shape{2, 3, 4}));
  EXPECT_EQ(inferType(float3, 96, {5, 2, 1}).shape, (Shape{6, 4}));
  EXPECT_EQ(typeName(inferType(float3, 7, {1, 1, 1}).number), "uint8");
}

TEST(Traps, MessagesTakeTheRecordedValues) {
  const EntryPoint entry{{}, {.traps = {{"{{ {u} {i} {f}", {"k.c", 3, 5}}}}};
  EXPECT_FALSE(decodeTrap(entry, {}));
  const auto trap = decodeTrap(entry, {1, {7, 8, 9}, {0, 1, ~1U, ~0U, 0x3f000000}});
  ASSERT_TRUE(trap);
  EXPECT_EQ(render(*trap), "k.c:3:5: error: invocation 7,8,9 trapped: { 4294967296 -2 0.5\n");
}
