#include "front/clang/variadic_records.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace unpoint::front {
namespace {

/// `struct { Piece bytes[size / alignment]; }`, where a piece is a vector as long as the alignment.
QualType wholeOf(QualType record, ASTContext &ast) {
  const TypeInfoChars layout = ast.getTypeInfoInChars(record);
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

template <class Call>
void recastArguments(Call &call, const FunctionProtoType *callee, unsigned hidden, ASTContext &ast) {
  if (!callee || !callee->isVariadic()) return;
  for (unsigned index = callee->getNumParams() + hidden; index < call.getNumArgs(); ++index) {
    Expr *argument = call.getArg(index);
    const QualType type = argument->getType();
    const RecordDecl *record = type->getAsRecordDecl();
    if (!record || record->isImplicit() || !argument->isPRValue() || ast.getTypeSize(type) == 0) continue;
    const QualType whole = wholeOf(type, ast);
    auto *copy = new (ast) MaterializeTemporaryExpr(type, argument, false);
    call.setArg(index, new (ast) BuiltinBitCastExpr(whole, VK_PRValue, CK_LValueToRValueBitCast, copy,
                                                    ast.getTrivialTypeSourceInfo(whole), argument->getBeginLoc(),
                                                    argument->getEndLoc()));
  }
}

const FunctionProtoType *prototypeOf(const CallExpr &call) {
  QualType type = call.getCallee()->getType();
  if (type->isSpecificPlaceholderType(BuiltinType::BoundMember)) type = Expr::findBoundMemberType(call.getCallee());
  if (!type.isNull() && type->isPointerType()) type = type->getPointeeType();
  return type.isNull() ? nullptr : type->getAs<FunctionProtoType>();
}

class RecordKeeper : public ASTConsumer {
public:
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group) visit(*declaration);
    return true;
  }

private:
  void visit(Decl &declaration) {
    ASTContext &ast = declaration.getASTContext();
    if (declaration.isTemplated() || ast.getDiagnostics().hasErrorOccurred()) return;
    if (auto *constructor = dyn_cast<CXXConstructorDecl>(&declaration))
      for (const CXXCtorInitializer *initializer : constructor->inits()) visit(initializer->getInit(), ast);
    if (auto *variable = dyn_cast<VarDecl>(&declaration)) visit(variable->getInit(), ast);
    if (auto *field = dyn_cast<FieldDecl>(&declaration)) visit(field->getInClassInitializer(), ast);
    if (auto *befriended = dyn_cast<FriendDecl>(&declaration); befriended && befriended->getFriendDecl())
      visit(*befriended->getFriendDecl());
    if (auto *function = dyn_cast<FunctionDecl>(&declaration)) {
      if (function->doesThisDeclarationHaveABody()) visit(function->getBody(), ast);
    } else if (auto *scope = dyn_cast<DeclContext>(&declaration)) {
      for (Decl *member : scope->decls()) visit(*member);
    }
  }

  void visit(Stmt *root, ASTContext &ast) {
    for (SmallVector<Stmt *> work = {root}; !work.empty();) {
      Stmt *statement = work.pop_back_val();
      if (!statement) continue;
      llvm::append_range(work, statement->children());
      if (auto *locals = dyn_cast<DeclStmt>(statement))
        for (Decl *local : locals->decls())
          if (isa<RecordDecl>(local)) visit(*local);
      if (auto *call = dyn_cast<CallExpr>(statement);
          call && !call->isInstantiationDependent() && !call->getBuiltinCallee())
        recastArguments(*call, prototypeOf(*call), isa<CXXOperatorCallExpr>(call), ast);
      if (auto *call = dyn_cast<CXXConstructExpr>(statement); call && !call->isInstantiationDependent())
        recastArguments(*call, call->getConstructor()->getType()->getAs<FunctionProtoType>(), 0, ast);
    }
  }
};

} // namespace

std::unique_ptr<ASTConsumer> keepVariadicRecordsWhole() { return std::make_unique<RecordKeeper>(); }

} // namespace unpoint::front
