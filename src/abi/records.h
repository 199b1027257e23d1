// Lets encoding.h write the compiler's options and results.
#pragma once

#include "abi/encoding.h"
#include "unpoint/compiler.h"
#include "unpoint/runtime.h"

namespace unpoint::encoding {

UNPOINT_RECORD(SourcePosition, file, line, column);
UNPOINT_RECORD(Diagnostic, severity, position, message, rendered);
UNPOINT_RECORD(TextureType, dimension, use, kind, format, isMultisampled, attachment);
UNPOINT_RECORD(SamplerState, address, magnify, minify, mipmap, inPixels, compare, border, anisotropy, minLevel,
               maxLevel);
UNPOINT_RECORD(StageVariable, name, type, builtIn, location, link, number, lanes, count, stride, interpolation,
               sampling, isInvariant, blendSource, position);
UNPOINT_RECORD(Field, kind, size, offset, usedBits);
UNPOINT_RECORD(Shadow, argument, derivative, isSeed, isResult);
UNPOINT_RECORD(DataType, kind, size, parts, count, stride, isBfloat, name, offset, firstBit);
UNPOINT_RECORD(Data, type, alignment, fields);
UNPOINT_RECORD(BufferArgument, element, isUniform, isConstant, isReference, isMappedResult, pointer, shadow, variable);
UNPOINT_RECORD(ValueArgument, value);
UNPOINT_RECORD(TextureArgument, type, isFilterable);
UNPOINT_RECORD(SamplerArgument, hasAnyModes, combinedWith);
UNPOINT_RECORD(Argument, name, type, form, fixedBinding, slot, isConditional, isAbsent);
UNPOINT_RECORD(StaticVariable, symbol, name, use, offset, size);
UNPOINT_RECORD(BufferPlacement, owner, access, region, firstPiece, packIndex);
UNPOINT_RECORD(TexturePlacement, type, boundDimension, isFiltered);
UNPOINT_RECORD(SamplerPlacement, kind, isEmulated, combinedWith);
UNPOINT_RECORD(Placement, form, binding);
UNPOINT_RECORD(ImplicitParameter, role, argument, offset, size);
UNPOINT_RECORD(ParameterBlock, kind, binding, size, implicit);
UNPOINT_RECORD(InternalBuffer, role, binding, size, access, init);
UNPOINT_RECORD(ConstantSampler, binding, state);
UNPOINT_RECORD(TrapSite, message, position, quote);
UNPOINT_RECORD(PrintedValue, kind, size, lanes);
UNPOINT_RECORD(PrintSite, format, values);
UNPOINT_RECORD(RequiredLimit, name, value);
UNPOINT_RECORD(BindingPoint, kind, index, name, resource, sampler, bufferFormat);
UNPOINT_RECORD(FunctionConstant, name, type, index, value);
UNPOINT_RECORD(Signature, name, selector, stage, position, arguments, constants, asksForPushConstants, workgroupSize,
               maxInvocations, subgroupSize, inputs, outputs, testsDepthEarly, pipelineFixesBindings);
UNPOINT_RECORD(Layout, symbol, features, requiredLimits, placements, parameters, internal, samplers, bindingPoints,
               traps, prints, tapeBytes, statics, lastingRegions, subgroupSize, deviceSubgroupSize, inputs, outputs,
               flipsY);
template <> struct Members<EntryPoint> {
  static void each(const EntryPoint &entry, auto &visit) {
    visit(static_cast<const Signature &>(entry), static_cast<const Layout &>(entry));
  }
  static void each(EntryPoint &entry, auto &visit) {
    visit(static_cast<Signature &>(entry), static_cast<Layout &>(entry));
  }
};
UNPOINT_RECORD(ParsedProgram::Input, path, isParsed, bytes);
UNPOINT_RECORD(ParsedProgram, inputs);
UNPOINT_RECORD(Result, status, code, entries, signatures, program, diagnostics, dependencies, log, absentFiles);

UNPOINT_RECORD(DebugOptions, printAfter, verifyEach, timePasses);
UNPOINT_RECORD(Derivative, mode, of, wrt, isReplay);
UNPOINT_RECORD(SourceOptions, entries, sourceFlags, rustcFlags, cargoFlags, memoryFiles, mapsEntries, mayLackEntries);
UNPOINT_RECORD(Specialization, workgroupSize, exactGrid, globalOffset, splitGrid, isPersistent, regionNumbers,
               spareBuffers, addressArguments, spilledSharedBytes, dynamicSharedBytes, aliasedArguments, nullArguments,
               viewArguments, largeArguments, bufferArguments, sameArguments, broadcastArguments,
               workgroupArgumentBytes, textureFormats, samplerStates, constants, varyingLocations, derivatives);
UNPOINT_RECORD(LoweringOptions, optimize, optimizeSize, recordTraps, checkBounds, demoteDoubles, roundsQuotients,
               floats, pushConstants, flipY, maxBranches, maxBuffers, maxRecursion, dynamicStackBytes, tapeBytes,
               tapeBufferBytes, heapBytes, printBufferBytes);
UNPOINT_RECORD(TargetOptions, language, dialect, features, quirks, subgroupSize, isDeviceAtHand, sourceLines);
UNPOINT_RECORD(Options, source, specialization, lowering, target, debug, jobs, freeMemory);
UNPOINT_RECORD(DeviceInfo, name, driver, kind, features, defect, subgroupSize, quirks);

} // namespace unpoint::encoding
