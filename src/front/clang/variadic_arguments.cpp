#include "front/clang/variadic_arguments.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace unpoint::front {
namespace {

/// The type whose size and alignment an argument has in the list.
QualType slotTypeOf(QualType type) {
  const EnumDecl *enumeration = type->getAsEnumDecl();
  return (enumeration ? enumeration->getIntegerType() : type).getCanonicalType();
}

/// Whether LLVM's type may be passed in parts, or have another size or alignment than the source's.
bool needsRecasting(QualType type) {
  if (const RecordDecl *record = type->getAsRecordDecl()) return !record->isImplicit();
  return type->isBitIntType() || type->isVectorType();
}

/// `struct { Piece bytes[size / alignment]; }`, where a piece is a vector as long as the alignment.
QualType bytesOf(QualType type, ASTContext &ast) {
  const TypeInfoChars layout = ast.getTypeInfoInChars(type);
  const QualType piece = ast.getVectorType(ast.UnsignedCharTy, layout.Align.getQuantity(), VectorKind::Generic);
  const QualType pieces = ast.getConstantArrayType(piece, llvm::APInt(64, layout.Width / layout.Align), nullptr,
                                                   ArraySizeModifier::Normal, 0);
  RecordDecl *whole = ast.buildImplicitRecord("variadic");
  whole->startDefinition();
  FieldDecl *bytes =
      FieldDecl::Create(ast, whole, {}, {}, &ast.Idents.get("bytes"), pieces, nullptr, nullptr, false, ICIS_NoInit);
  bytes->setAccess(AS_public);
  whole->addDecl(bytes);
  whole->completeDefinition();
  return ast.getCanonicalTagType(whole);
}

/// `hidden` counts the arguments before those that the prototype lists. It may be negative.
void recast(MutableArrayRef<Expr *> arguments, const FunctionProtoType *callee, int hidden, ASTContext &ast) {
  if (!callee || !callee->isVariadic()) return;
  const int fixed = std::max(0, static_cast<int>(callee->getNumParams()) + hidden);
  for (Expr *&argument : arguments.drop_front(std::min<size_t>(fixed, arguments.size()))) {
    const QualType type = slotTypeOf(argument->getType());
    if (!needsRecasting(type) || !argument->isPRValue()) continue;
    const QualType bytes = bytesOf(type, ast);
    auto *copy = new (ast) MaterializeTemporaryExpr(type, argument, false);
    argument = new (ast)
        BuiltinBitCastExpr(bytes, VK_PRValue, CK_LValueToRValueBitCast, copy, ast.getTrivialTypeSourceInfo(bytes),
                           argument->getBeginLoc(), argument->getEndLoc());
  }
}

const FunctionProtoType *prototypeOf(const FunctionDecl *function) {
  return function ? function->getType()->getAs<FunctionProtoType>() : nullptr;
}

const FunctionProtoType *prototypeOf(const CallExpr &call) {
  QualType type = call.getCallee()->getType();
  if (type->isSpecificPlaceholderType(BuiltinType::BoundMember)) type = Expr::findBoundMemberType(call.getCallee());
  if (!type.isNull() && type->isPointerType()) type = type->getPointeeType();
  return type.isNull() ? nullptr : type->getAs<FunctionProtoType>();
}

/// These take their arguments as values. OpenCL's `printf` is none of Clang's own, and prints vectors.
bool isBuiltIn(const CallExpr &call, const ASTContext &ast) {
  const FunctionDecl *callee = call.getDirectCallee();
  return call.getBuiltinCallee() ||
         (ast.getLangOpts().OpenCL && callee && callee->getIdentifier() && callee->getName() == "printf");
}

void adjust(Expr &expression, ASTContext &ast) {
  if (expression.isInstantiationDependent()) return;
  if (isa<VAArgExpr>(expression) && expression.isPRValue()) expression.setType(slotTypeOf(expression.getType()));
  if (auto *call = dyn_cast<CallExpr>(&expression); call && !isBuiltIn(*call, ast))
    recast({call->getArgs(), call->getNumArgs()}, prototypeOf(*call), isa<CXXOperatorCallExpr>(call), ast);
  if (auto *call = dyn_cast<CXXConstructExpr>(&expression))
    recast({call->getArgs(), call->getNumArgs()}, prototypeOf(call->getConstructor()), 0, ast);
  if (auto *call = dyn_cast<CXXNewExpr>(&expression))
    recast({call->getPlacementArgs(), call->getNumPlacementArgs()}, prototypeOf(call->getOperatorNew()),
           -static_cast<int>(call->getNumImplicitArgs()), ast);
}

/// What is evaluated as a part of the statement, and yet is none of its children.
Stmt *hiddenPartOf(Stmt &statement) {
  if (auto *argument = dyn_cast<CXXDefaultArgExpr>(&statement)) return argument->getExpr();
  if (auto *initializer = dyn_cast<CXXDefaultInitExpr>(&statement)) return initializer->getExpr();
  if (auto *list = dyn_cast<InitListExpr>(&statement)) return list->getArrayFiller();
  if (auto *list = dyn_cast<CXXParenListInitExpr>(&statement)) return list->getArrayFiller();
  return nullptr;
}

/// Clang's `RecursiveASTVisitor` would also walk every template and type, which costs more than a small kernel does.
class Walker : public ASTConsumer, ASTMutationListener {
public:
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group) visit(*declaration);
    return true;
  }

  void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override { visit(*variable); }
  ASTMutationListener *GetASTMutationListener() override { return this; }
  void CompletedImplicitDefinition(const FunctionDecl *function) override { visit(*function); }

private:
  void visit(const Decl &declaration) {
    ASTContext &ast = declaration.getASTContext();
    if (declaration.isTemplated() || ast.getDiagnostics().hasErrorOccurred()) return;
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&declaration))
      for (const CXXCtorInitializer *initializer : constructor->inits()) visit(initializer->getInit(), ast);
    if (const auto *variable = dyn_cast<VarDecl>(&declaration); variable && variable->hasInit())
      visit(variable->getInit(), ast);
    if (const auto *friendship = dyn_cast<FriendDecl>(&declaration); friendship && friendship->getFriendDecl())
      visit(*friendship->getFriendDecl());
    if (const auto *function = dyn_cast<FunctionDecl>(&declaration)) {
      if (function->doesThisDeclarationHaveABody()) visit(function->getBody(), ast);
    } else if (const auto *scope = dyn_cast<DeclContext>(&declaration)) {
      for (const Decl *member : scope->decls()) visit(*member);
    }
  }

  void visit(const Stmt *root, ASTContext &ast) {
    // A listener is shown only constant declarations.
    for (SmallVector<Stmt *> work = {const_cast<Stmt *>(root)}; !work.empty();) {
      Stmt *statement = work.pop_back_val();
      if (!statement) continue;
      llvm::append_range(work, statement->children());
      if (Stmt *part = hiddenPartOf(*statement); part && hiddenParts.insert(part).second) work.push_back(part);
      if (auto *locals = dyn_cast<DeclStmt>(statement))
        for (const Decl *local : locals->decls())
          if (isa<RecordDecl>(local)) visit(*local);
      if (auto *expression = dyn_cast<Expr>(statement)) adjust(*expression, ast);
    }
  }

  llvm::DenseSet<const Stmt *> hiddenParts; ///< each may be shared by many statements
};

} // namespace

std::unique_ptr<ASTConsumer> layOutVariadicArguments() { return std::make_unique<Walker>(); }

} // namespace unpoint::front
