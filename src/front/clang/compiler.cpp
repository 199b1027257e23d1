#include "front/clang/compiler.h"

#include "front/clang/header_cache.h"
#include "front/clang/signatures.h"
#include "front/clang/stages.h"
#include "front/clang/textures.h"
#include "front/clang/tidy.h"
#include "front/clang/variadic_arguments.h"
#include "front/clang/workgroup_variables.h"
#include "front/cuda/device_code.h"
#include "front/indirect_results.h"
#include "ir/loop_marks.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/CodeGen/CodeGenABITypes.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/PreprocessorOptions.h>

using namespace clang;

namespace unpoint::front {
namespace {

/// The classes that C++ forbids to copy bit by bit. One from precompiled headers has a type here once it is used.
llvm::SmallPtrSet<llvm::Type *, 16> unmovableClasses(ASTContext &ast, CodeGenerator &generator) {
  llvm::SmallPtrSet<llvm::Type *, 16> classes;
  for (const Type *type : llvm::to_vector(ast.getTypes())) {
    const CXXRecordDecl *record =
        isa<RecordType>(type) && !type->isDependentType() ? type->getAsCXXRecordDecl() : nullptr;
    if (record && record->isCompleteDefinition() && !record->canPassInRegisters())
      classes.insert(CodeGen::convertTypeForMemory(generator.CGM(), ast.getCanonicalTagType(record)));
  }
  return classes;
}

struct Emission {
  Unit unit;
  std::vector<TemplateInstance> missing;
};

/// Follows the code generator, and takes its module while the syntax tree still exists.
class ModuleTaker : public ASTConsumer {
public:
  ModuleTaker(CodeGenerator &generator, const WantedFunctions &wanted, const SourceOptions &options, Emission &emission)
      : generator(generator), wanted(wanted), options(options), emission(emission) {}

  void HandleTranslationUnit(ASTContext &ast) override {
    llvm::Module *module = generator.GetModule();
    if (!module || ast.getDiagnostics().hasErrorOccurred()) return;
    if (const auto classes = unmovableClasses(ast, generator); !classes.empty()) passByAddress(*module, classes);
    returnByAddress(*module);
    mergeKernelStubs(*module);
    if (ast.getLangOpts().CUDA)
      cuda::adoptDeviceCode(*module, [&](StringRef symbol) {
        const auto *declaration = dyn_cast_if_present<NamedDecl>(generator.GetDeclForMangledName(symbol));
        return declaration && !declaration->isExternallyVisible();
      });
    describeHostVariables(generator);
    defineOpenClSamplers(*module);
    dropImplicitZeros(generator);
    for (llvm::Function &function : *module)
      if (!function.isDeclaration()) ir::markBlocksInSourceOrder(function);
    dropMarks(*module);
    assumeSubscriptsInRange(*module);
    keepUserNames(*module);
    // It returns a status, and C's a count.
    if (llvm::Function *print = module->getFunction("printf"); print && ast.getLangOpts().OpenCL)
      print->setName("unpoint_opencl_printf");
    emission.unit.candidates = wanted.expose([&] { return candidatesOf(generator, options, wanted); });
    emission.unit.module = generator.ReleaseModule();
    emission.missing = wanted.missingFrom(emission.unit.candidates);
  }

private:
  CodeGenerator &generator;
  const WantedFunctions &wanted;
  const SourceOptions &options;
  Emission &emission;
};

/// Clang's own action for this would link in all of LLVM's passes and code generators.
class EmitModule : public ParsingAction {
public:
  EmitModule(const Request &request, std::span<const TemplateInstance> instances, Emission &emission,
             bool hasPrecompiledHeaders)
      : request(request), instances(instances), emission(emission), hasPrecompiledHeaders(hasPrecompiledHeaders) {}

private:
  bool BeginInvocation(CompilerInstance &compiler) override {
    if (hasPrecompiledHeaders) PrecompiledHeaders::include(compiler.getPreprocessorOpts());
    return ParsingAction::BeginInvocation(compiler);
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef path) override {
    std::unique_ptr<CodeGenerator> generator = CreateLLVMCodeGen(compiler, path, request.context);
    auto wanted = std::make_unique<WantedFunctions>(*generator, request.options, instances);
    auto taker = std::make_unique<ModuleTaker>(*generator, *wanted, request.options, emission);
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(layOutVariadicArguments());
    consumers.push_back(std::move(wanted));
    consumers.push_back(std::move(generator));
    consumers.push_back(std::move(taker));
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

  const Request &request;
  std::span<const TemplateInstance> instances;
  Emission &emission;
  bool hasPrecompiledHeaders;
};

Emission emitOnce(Language language, llvm::MemoryBufferRef file, std::span<const TemplateInstance> instances,
                  const PrecompiledHeaders *headers, const Request &request) {
  Emission emission;
  Unit &unit = emission.unit;
  EmitModule action(request, instances, emission, headers != nullptr);
  auto [found, absent] =
      runClang(action, language, file, headers ? headers->fileSystem : fileSystemOf(request.options), request);
  if (!unit.module && !request.diagnostics.failed()) internalError("Clang gave neither a module nor an error");
  unit.dependencies = std::move(found);
  unit.absentFiles = std::move(absent);
  return emission;
}

/// Only a first parse shows which inputs have the templates that the options name.
Unit emit(Language language, llvm::MemoryBufferRef file, const PrecompiledHeaders *headers, const Request &request) {
  Diagnostics longerMessages = request.diagnostics;
  Emission first = emitOnce(language, file, {}, headers, request);
  if (first.missing.empty()) return std::move(first.unit);
  const size_t earlier = longerMessages.all().size();
  const std::string longer = concat(file.getBuffer(), instantiationsOf(first.missing));
  Emission second = emitOnce(language, {longer, file.getBufferIdentifier()}, first.missing, headers,
                             {request.options, request.context, longerMessages});
  if (second.unit.module) {
    request.diagnostics = longerMessages;
    return std::move(second.unit);
  }
  llvm::append_range(first.unit.failedInstantiation, llvm::drop_begin(longerMessages.all(), earlier));
  return std::move(first.unit);
}

/// None if there is any message, which would not say where the headers were included.
std::optional<Unit> emitWithCachedHeaders(llvm::MemoryBufferRef file, const Request &request) {
  const std::optional<PrecompiledHeaders> headers = precompileLeadingHeaders(file.getBuffer(), request);
  if (!headers) return std::nullopt;
  Diagnostics messages;
  Unit unit = emit(Language::CXX, {headers->rest, file.getBufferIdentifier()}, &*headers,
                   {request.options, request.context, messages});
  if (!messages.all().empty() || !unit.failedInstantiation.empty()) return std::nullopt;
  llvm::SetVector<StringRef> read(llvm::from_range, unit.dependencies);
  read.remove_if([](StringRef path) { return path.starts_with(PrecompiledHeaders::folder); });
  read.insert_range(headers->files.found);
  unit.dependencies = std::vector<std::string>(read.begin(), read.end());
  llvm::append_range(unit.absentFiles, headers->files.absent);
  return unit;
}

} // namespace

Unit compileC(llvm::MemoryBufferRef file, const Request &request) { return emit(Language::C, file, nullptr, request); }

Unit compileCxx(llvm::MemoryBufferRef file, const Request &request) {
  if (std::optional<Unit> unit = emitWithCachedHeaders(file, request)) return std::move(*unit);
  return emit(Language::CXX, file, nullptr, request);
}

Unit compileCuda(llvm::MemoryBufferRef file, const Request &request) {
  return emit(Language::CUDA, file, nullptr, request);
}

Unit compileOpenCl(llvm::MemoryBufferRef file, const Request &request) {
  return emit(Language::OpenCL, file, nullptr, request);
}

} // namespace unpoint::front
