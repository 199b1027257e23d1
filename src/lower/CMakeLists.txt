unpoint_component(lower LLVM DEPENDS unpoint_core unpoint_ir LLVMAnalysis LLVMInstCombine LLVMScalarOpts
                                     LLVMTransformUtils LLVMipo)
