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
UNPOINT_RECORD(Field, kind, size, offset);
UNPOINT_RECORD(Shadow, argument, derivative, isSeed, isResult);
UNPOINT_RECORD(Argument, name, kind, type, fields, size, alignment, offset, binding, isUniform, access, region, texture,
               boundDimension, isFiltered, samplerKind, isEmulated, slot, pointer, isConditional, isAbsent, shadow,
               combinedWith);
UNPOINT_RECORD(ImplicitParameter, role, argument, offset, size);
UNPOINT_RECORD(ParameterBlock, kind, binding, size, implicit);
UNPOINT_RECORD(InternalBuffer, role, binding, size, access, init);
UNPOINT_RECORD(ConstantSampler, binding, state);
UNPOINT_RECORD(TrapSite, message, position);
UNPOINT_RECORD(PrintedValue, kind, size, lanes);
UNPOINT_RECORD(PrintSite, format, values);
UNPOINT_RECORD(RequiredLimit, name, value);
UNPOINT_RECORD(FunctionConstant, name, type, index, value);
UNPOINT_RECORD(EntryPoint, name, symbol, stage, position, workgroupSize, features, arguments, parameters, internal,
               traps, requiredLimits, subgroupSize, deviceSubgroupSize, prints, samplers, constants, maxInvocations,
               tapeBytes, inputs, outputs, testsDepthEarly, flipsY);
UNPOINT_RECORD(Result, status, code, entries, diagnostics, dependencies, log, absentFiles);

UNPOINT_RECORD(DebugOptions, printAfter, verifyEach, timePasses);
UNPOINT_RECORD(Derivative, mode, of, wrt);
UNPOINT_RECORD(Options, target, entries, workgroupSize, features, optimize, sourceLines, sourceFlags, rustcFlags,
               cargoFlags, constants, aliasedArguments, nullArguments, viewArguments, workgroupArgumentBytes,
               maxRecursion, recordTraps, checkBounds, demoteDoubles, debug, subgroupSize, exactGrid, globalOffset,
               splitGrid, printBufferBytes, textureFormats, samplerStates, memoryFiles, bufferArguments, jobs,
               freeMemory, pushConstants, derivatives, tapeBytes, varyingLocations, flipY, dynamicStackBytes, quirks);
UNPOINT_RECORD(DeviceInfo, name, driver, kind, features, defect, subgroupSize, quirks);

} // namespace unpoint::encoding
