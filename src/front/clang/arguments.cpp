#include "front/clang/arguments.h"

#include "core/resources.h"
#include "front/clang/compiler.h"
#include "system_headers.h"

#include <clang/Options/Options.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/TargetParser/Host.h>

using namespace llvm;
using clang::LangStandard;
using clang::Language;
namespace flag = clang::options;

namespace unpoint::front {
namespace {

constexpr const char *commonArguments[] = {
    "-O2", "-fconvergent-functions", "-fgnuc-version=4.2.1", "-ferror-limit", "19", "-no-round-trip-args",
    // Line tables. The last of these keeps linkage names in them, and the directory keeps paths as they were given.
    "-debug-info-kind=line-tables-only", "-fdebug-compilation-dir=.", "-fdebug-info-for-profiling",
    // Libraries must take their portable paths, not those for CUDA.
    "-U__NVPTX__", "-U__PTX__", "-D__UNPOINT__=1"};

// Without __NO_CTYPE, glibc's <ctype.h> reads the tables of the host's locale.
constexpr const char *hostedArguments[] = {"-ffp-contract=off", "-fexperimental-max-bitint-width=8388608",
                                           "-D__NO_CTYPE=1"};

// Clang has these only for some processors.
constexpr const char *jumpArguments[] = {
    "-D__builtin_setjmp(buffer)=(__extension__({ extern int __unpoint_setjmp(void *) __asm__(\"__unpoint_setjmp\"); "
    "__unpoint_setjmp(buffer); }))",
    "-D__builtin_longjmp(buffer,value)=(__extension__({ extern __attribute__((__noreturn__)) void "
    "__unpoint_longjmp(void *, int) __asm__(\"__unpoint_longjmp\"); __unpoint_longjmp(buffer, value); }))"};

constexpr const char *cxxArguments[] = {"-std=c++20", "-fcxx-exceptions", "-fexceptions", "-fno-threadsafe-statics",
                                        "-D_GNU_SOURCE", "-fdeprecated-macro",
                                        // Or libstdc++ would take the program to have one thread, and lock nothing.
                                        "-D_GLIBCXX_GTHREAD_USE_WEAK=0"};

// As nvcc has them, which only warns of the last three.
constexpr const char *cudaArguments[] = {"-fcuda-is-device",
                                         "-target-cpu",
                                         "sm_80",
                                         "-target-feature",
                                         "+ptx78",
                                         "-target-sdk-version=11.8",
                                         "-fcuda-allow-variadic-functions",
                                         "-std=gnu++17",
                                         "-ffp-contract=on",
                                         "-include",
                                         "cuda_runtime.h",
                                         "-Wno-c++11-narrowing",
                                         "-Wno-register",
                                         "-Wno-reserved-user-defined-literal"};

constexpr const char *openClArguments[] = {
    "-cl-std=CL1.2", "-finclude-default-header", "-fdeclare-opencl-builtins", "-ffp-contract=on",
    "-cl-ext=+cl_khr_fp16,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics",
    "-cl-ext=+__opencl_c_atomic_order_acq_rel,+__opencl_c_atomic_order_seq_cst,+__opencl_c_atomic_scope_device",
    "-cl-ext=+__opencl_c_atomic_scope_all_devices,+__opencl_c_work_group_collective_functions",
    "-cl-ext=+cl_ext_float_atomics,+__opencl_c_ext_fp32_global_atomic_add,+__opencl_c_ext_fp32_local_atomic_add",
    "-cl-ext=+__opencl_c_ext_fp32_global_atomic_min_max,+__opencl_c_ext_fp32_local_atomic_min_max",
    "-cl-ext=+__opencl_c_ext_fp64_global_atomic_add,+__opencl_c_ext_fp64_local_atomic_add",
    "-cl-ext=+cl_khr_integer_dot_product,+__opencl_c_integer_dot_product_input_4x8bit",
    "-cl-ext=+__opencl_c_integer_dot_product_input_4x8bit_packed", "-include", "unpoint/opencl_extras.h",
    "-D__OPENCL_VERSION__=(__OPENCL_C_VERSION__ > 120 ? __OPENCL_C_VERSION__ : 120)",
    // Existing kernels were written for compilers that only warn of these.
    "-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion", "-Wno-error=implicit-int",
    "-Wno-error=return-mismatch"};

// Clang offers these from OpenCL C 2.0 on.
constexpr const char *openClSubgroups =
    "-cl-ext=+cl_khr_subgroups,+__opencl_c_subgroups,+cl_khr_subgroup_extended_types,+cl_khr_subgroup_non_uniform_vote,"
    "+cl_khr_subgroup_ballot,+cl_khr_subgroup_non_uniform_arithmetic,+cl_khr_subgroup_shuffle,"
    "+cl_khr_subgroup_shuffle_relative,+cl_khr_subgroup_clustered_reduce,+cl_khr_subgroup_rotate,"
    "+cl_intel_required_subgroup_size";

constexpr const char *openClImageArguments[] = {
    "-cl-ext=+cl_khr_3d_image_writes,+cl_khr_depth_images,+__opencl_c_images,+__opencl_c_read_write_images,"
    "+__opencl_c_3d_image_writes",
    "-D__IMAGE_SUPPORT__=1"};

constexpr flag::ID acceptedFlags[] = {flag::OPT_D,
                                      flag::OPT_U,
                                      flag::OPT_I,
                                      flag::OPT_isystem,
                                      flag::OPT_iquote,
                                      flag::OPT_include,
                                      flag::OPT_std_EQ,
                                      flag::OPT_W_Group,
                                      flag::OPT_w,
                                      flag::OPT_ffast_math,
                                      flag::OPT_opencl_Group,
                                      flag::OPT_ffp_contract,
                                      flag::OPT_fno_strict_aliasing,
                                      flag::OPT_fstrict_aliasing,
                                      flag::OPT_funsigned_char,
                                      flag::OPT_fno_exceptions,
                                      flag::OPT_fno_rtti,
                                      flag::OPT_fwrapv,
                                      flag::OPT_fshort_enums,
                                      flag::OPT_fno_builtin,
                                      flag::OPT_fms_extensions,
                                      flag::OPT_fconstexpr_steps_EQ,
                                      flag::OPT_ftemplate_depth_EQ};

/// Flags that the driver spells differently for `-cc1`, or that undo one of our defaults.
struct Translation {
  flag::ID given;
  const char *added = nullptr;
  const char *removed = nullptr;
};

constexpr Translation translations[] = {
    {flag::OPT_ffast_math, "-ffp-contract=fast"},
    {flag::OPT_cl_fast_relaxed_math, "-ffp-contract=fast"},
    {flag::OPT_cl_unsafe_math_optimizations, "-ffp-contract=fast"},
    {flag::OPT_cl_mad_enable, "-ffp-contract=fast"},
    {flag::OPT_funsigned_char, "-fno-signed-char"},
    {flag::OPT_fno_exceptions, nullptr, "-fcxx-exceptions"},
    {flag::OPT_fno_exceptions, nullptr, "-fexceptions"},
};

opt::InputArgList parse(std::span<const std::string> flags, unsigned &incomplete) {
  SmallVector<const char *> strings;
  for (const std::string &text : flags) strings.push_back(text.c_str());
  unsigned index = 0;
  return clang::getDriverOptTable().ParseArgs(strings, index, incomplete, opt::Visibility(flag::ClangOption));
}

bool isCxx(Language language) { return language == Language::CXX || language == Language::CUDA; }

bool namesStandard(const opt::Option &option) {
  return option.matches(flag::OPT_std_EQ) || option.matches(flag::OPT_cl_std_EQ);
}

/// Unknown unless it is a standard of C, C++, OpenCL C or C++ for OpenCL.
Language languageOfStandard(const opt::Arg &argument) {
  const LangStandard *standard = LangStandard::getLangStandardForName(argument.getValue());
  if (!standard) return Language::Unknown;
  if (standard->isOpenCL()) return Language::OpenCL;
  if (argument.getOption().matches(flag::OPT_cl_std_EQ)) return Language::Unknown;
  const Language language = standard->getLanguage();
  return is_contained({Language::C, Language::CXX}, language) ? language : Language::Unknown;
}

void appendUserFlag(std::vector<std::string> &arguments, const opt::Arg &argument, const opt::ArgList &list,
                    Language language) {
  const opt::Option &option = argument.getOption();
  if (namesStandard(option)) {
    if (languageOfStandard(argument) == (isCxx(language) ? Language::CXX : language))
      arguments.push_back(concat(language == Language::OpenCL ? "-cl-std=" : "-std=", argument.getValue()));
    return;
  }
  if (option.matches(flag::OPT_opencl_Group) && language != Language::OpenCL) return;
  for (const auto &[given, added, removed] : translations) {
    if (option.matches(given) && added) arguments.emplace_back(added);
    if (option.matches(given) && removed) std::erase(arguments, removed);
  }
  if (!option.hasVisibilityFlag(flag::CC1Option) || option.matches(flag::OPT_cl_opt_disable)) return;
  opt::ArgStringList rendered;
  argument.render(list, rendered);
  append_range(arguments, rendered);
}

} // namespace

std::vector<std::string> systemHeaderFolders(Language language) {
  std::vector<std::string> folders = {resourcePath("include")};
  if (language != Language::OpenCL) folders.push_back(resourcePath("overlay"));
  if (language == Language::CUDA) append_values(folders, resourcePath("cuda"), resourcePath("clang/cuda_wrappers"));
  // A wheel brings the headers that its libraries were built with. Those of the user's libraries come after them.
  static const std::string root = sys::fs::is_directory(resourcePath("sysroot")) ? resourcePath("sysroot") : "";
  const auto inRoot = [](const char *folder) { return root + folder; };
  if (isCxx(language)) append_range(folders, map_range(cxxHeaderDirectories, inRoot));
  folders.push_back(resourcePath("clang"));
  if (language == Language::OpenCL) return folders;
  append_range(folders, map_range(cHeaderDirectories, inRoot));
  if (!root.empty()) append_range(folders, cHeaderDirectories);
  return folders;
}

void checkSourceFlags(std::span<const std::string> flags, Diagnostics &diagnostics) {
  if (flags.empty()) return;
  unsigned incomplete = 0;
  const opt::InputArgList list = parse(flags, incomplete);
  if (incomplete) diagnostics.usageError(concat('\'', flags.back(), "' needs a value"));
  for (const opt::Arg *argument : list) {
    const opt::Option &option = argument->getOption();
    if (none_of(acceptedFlags, [&](flag::ID accepted) { return option.matches(accepted); }))
      diagnostics.usageError(concat("unknown option '", argument->getAsString(list), '\''));
    else if (namesStandard(option) && languageOfStandard(*argument) == Language::Unknown)
      diagnostics.usageError(concat("unknown language standard in '", argument->getAsString(list), '\''));
  }
}

std::vector<std::string> frontendArguments(Language language, std::span<const std::string> flags) {
  std::vector<std::string> arguments = {"-triple", guestTriple.str(), "-nostdsysteminc", "-nobuiltininc", "-x"};
  arguments.emplace_back(language == Language::OpenCL ? "cl"
                         : language == Language::CUDA ? "cuda"
                         : language == Language::CXX  ? "c++"
                                                      : "c");
  append_range(arguments, commonArguments);
  if (language == Language::OpenCL)
    append_range(arguments, openClArguments);
  else
    append_range(arguments, hostedArguments);
  if (language == Language::OpenCL) arguments.emplace_back(openClSubgroups);
  if (language == Language::OpenCL) append_range(arguments, openClImageArguments);
  if (language != Language::OpenCL) append_range(arguments, jumpArguments);
  if (isCxx(language)) append_range(arguments, cxxArguments);
  if (language == Language::CUDA) {
    append_range(arguments, cudaArguments);
    append_values(arguments, "-aux-triple", sys::getProcessTriple());
  }
  if (language == Language::C) arguments.emplace_back("-std=gnu17");

  unsigned incomplete = 0;
  const opt::InputArgList list = parse(flags, incomplete);
  for (const opt::Arg *argument : list) appendUserFlag(arguments, *argument, list, language);
  for (const std::string &folder : systemHeaderFolders(language))
    arguments.insert(arguments.end(), {"-internal-isystem", folder});
  return arguments;
}

} // namespace unpoint::front
