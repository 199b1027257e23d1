#include "back/spirv/opcodes.h"

namespace unpoint::back::spirv {

std::optional<spv::Op> opcodeOf(Op op) {
  switch (op) {
  case Op::Add: return spv::OpIAdd;
  case Op::Sub: return spv::OpISub;
  case Op::Mul: return spv::OpIMul;
  case Op::UDiv: return spv::OpUDiv;
  case Op::SDiv: return spv::OpSDiv;
  case Op::URem: return spv::OpUMod;
  case Op::Shl: return spv::OpShiftLeftLogical;
  case Op::LShr: return spv::OpShiftRightLogical;
  case Op::AShr: return spv::OpShiftRightArithmetic;
  case Op::And: return spv::OpBitwiseAnd;
  case Op::Or: return spv::OpBitwiseOr;
  case Op::Xor: return spv::OpBitwiseXor;
  case Op::BitCount: return spv::OpBitCount;
  case Op::BitReverse: return spv::OpBitReverse;
  case Op::Eq: return spv::OpIEqual;
  case Op::Ne: return spv::OpINotEqual;
  case Op::ULt: return spv::OpULessThan;
  case Op::ULe: return spv::OpULessThanEqual;
  case Op::UGt: return spv::OpUGreaterThan;
  case Op::UGe: return spv::OpUGreaterThanEqual;
  case Op::SLt: return spv::OpSLessThan;
  case Op::SLe: return spv::OpSLessThanEqual;
  case Op::SGt: return spv::OpSGreaterThan;
  case Op::SGe: return spv::OpSGreaterThanEqual;
  case Op::Not: return spv::OpLogicalNot;
  case Op::Both: return spv::OpLogicalAnd;
  case Op::Either: return spv::OpLogicalOr;
  case Op::Differ: return spv::OpLogicalNotEqual;
  case Op::FAdd: return spv::OpFAdd;
  case Op::FSub: return spv::OpFSub;
  case Op::FMul: return spv::OpFMul;
  case Op::FDiv: return spv::OpFDiv;
  case Op::FNeg: return spv::OpFNegate;
  case Op::FEq: return spv::OpFOrdEqual;
  case Op::FNe: return spv::OpFUnordNotEqual;
  case Op::FLt: return spv::OpFOrdLessThan;
  case Op::FLe: return spv::OpFOrdLessThanEqual;
  case Op::FGt: return spv::OpFOrdGreaterThan;
  case Op::FGe: return spv::OpFOrdGreaterThanEqual;
  case Op::UResize: return spv::OpUConvert;
  case Op::SResize: return spv::OpSConvert;
  case Op::FResize: return spv::OpFConvert;
  case Op::UToF: return spv::OpConvertUToF;
  case Op::SToF: return spv::OpConvertSToF;
  case Op::FToU: return spv::OpConvertFToU;
  case Op::FToS: return spv::OpConvertFToS;
  case Op::Bitcast: return spv::OpBitcast;
  case Op::DerivativeX: return spv::OpDPdx;
  case Op::DerivativeY: return spv::OpDPdy;
  case Op::FineDerivativeX: return spv::OpDPdxFine;
  case Op::FineDerivativeY: return spv::OpDPdyFine;
  case Op::CoarseDerivativeX: return spv::OpDPdxCoarse;
  case Op::CoarseDerivativeY: return spv::OpDPdyCoarse;
  case Op::Select: return spv::OpSelect;
  case Op::Construct: return spv::OpCompositeConstruct;
  case Op::AtomicLoad: return spv::OpAtomicLoad;
  case Op::AtomicStore: return spv::OpAtomicStore;
  case Op::AtomicExchange: return spv::OpAtomicExchange;
  case Op::AtomicAdd: return spv::OpAtomicIAdd;
  case Op::AtomicSub: return spv::OpAtomicISub;
  case Op::AtomicAnd: return spv::OpAtomicAnd;
  case Op::AtomicOr: return spv::OpAtomicOr;
  case Op::AtomicXor: return spv::OpAtomicXor;
  case Op::AtomicUMin: return spv::OpAtomicUMin;
  case Op::AtomicUMax: return spv::OpAtomicUMax;
  case Op::AtomicSMin: return spv::OpAtomicSMin;
  case Op::AtomicSMax: return spv::OpAtomicSMax;
  case Op::AtomicFAdd: return spv::OpAtomicFAddEXT;
  case Op::AtomicCompareExchange: return spv::OpAtomicCompareExchange;
  default: return std::nullopt;
  }
}

std::optional<GLSLstd450> extendedOpcodeOf(Op op) {
  switch (op) {
  case Op::UMin: return GLSLstd450UMin;
  case Op::UMax: return GLSLstd450UMax;
  case Op::SMin: return GLSLstd450SMin;
  case Op::SMax: return GLSLstd450SMax;
  case Op::SAbs: return GLSLstd450SAbs;
  case Op::HighestBit: return GLSLstd450FindUMsb;
  case Op::LowestBit: return GLSLstd450FindILsb;
  case Op::FAbs: return GLSLstd450FAbs;
  case Op::FMin: return GLSLstd450NMin;
  case Op::FMax: return GLSLstd450NMax;
  case Op::MultiplyAdd:
  case Op::Fma: return GLSLstd450Fma;
  case Op::Floor: return GLSLstd450Floor;
  case Op::Ceil: return GLSLstd450Ceil;
  case Op::Trunc: return GLSLstd450Trunc;
  case Op::RoundEven: return GLSLstd450RoundEven;
  case Op::Sqrt: return GLSLstd450Sqrt;
  case Op::InverseSqrt: return GLSLstd450InverseSqrt;
  case Op::Sin: return GLSLstd450Sin;
  case Op::Cos: return GLSLstd450Cos;
  case Op::Tan: return GLSLstd450Tan;
  case Op::Asin: return GLSLstd450Asin;
  case Op::Acos: return GLSLstd450Acos;
  case Op::Atan: return GLSLstd450Atan;
  case Op::Atan2: return GLSLstd450Atan2;
  case Op::Sinh: return GLSLstd450Sinh;
  case Op::Cosh: return GLSLstd450Cosh;
  case Op::Tanh: return GLSLstd450Tanh;
  case Op::Exp: return GLSLstd450Exp;
  case Op::Exp2: return GLSLstd450Exp2;
  case Op::Log: return GLSLstd450Log;
  case Op::Log2: return GLSLstd450Log2;
  case Op::Pow: return GLSLstd450Pow;
  default: return std::nullopt;
  }
}

} // namespace unpoint::back::spirv
